import { Compass, RotateCw } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { Button } from "../ui/Button";
import { Message } from "../ui/states";

export function NotFoundPage() {
  const { t } = useTranslation();
  return (
    <Message icon={Compass} title={t("deadEnd.notFound")} text={t("deadEnd.notFoundText")}>
      <Link className="button primary" to="/">
        {t("deadEnd.home")}
      </Link>
    </Message>
  );
}

export function CrashPage() {
  const { t } = useTranslation();
  return (
    <main>
      <Message icon={RotateCw} title={t("deadEnd.crash")} text={t("deadEnd.crashText")}>
        <Button look="primary" onClick={() => location.reload()}>
          {t("deadEnd.reload")}
        </Button>
      </Message>
    </main>
  );
}
