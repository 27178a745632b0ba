import { useTranslation } from "react-i18next";
import { Link, Outlet, ScrollRestoration } from "react-router";

import { useSite } from "../api/queries";
import { useSession } from "../session/session";

export function Root() {
  const { t } = useTranslation();
  const sandbox = useSite()?.sandbox;
  const userId = useSession()?.userId;
  return (
    <>
      <a className="skip-link" href="#main">
        {t("nav.skip")}
      </a>
      {sandbox && (
        <aside className="sandbox-banner">
          <strong>{t("sandbox.name")}</strong> {t("sandbox.banner")}{" "}
          <Link to="/how-it-works">{t("nav.tour")}</Link>
        </aside>
      )}
      {/* Another account starts from fresh pages. */}
      <Outlet key={userId} />
      <ScrollRestoration />
    </>
  );
}
