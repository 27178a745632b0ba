import { ArrowRight, FileJson, PenLine, ScanText } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { useSells } from "../api/queries";
import { useLanguage } from "../i18n";
import { useSignedIn } from "../session/session";
import classicEn from "./examples/classic-en.webp";
import classicZh from "./examples/classic-zh.webp";
import sidebarEn from "./examples/sidebar-en.webp";
import sidebarZh from "./examples/sidebar-zh.webp";

const EXAMPLES = { en: [sidebarEn, classicEn], zh: [sidebarZh, classicZh] };

const FEATURES = [
  ["write", PenLine],
  ["read", ScanText],
  ["own", FileJson],
] as const;

export function LandingPage() {
  const { t } = useTranslation();
  const signedIn = useSignedIn();
  const sells = useSells();
  const examples = EXAMPLES[useLanguage()];
  return (
    <div className="landing">
      <section className="hero">
        <div className="hero-text">
          <h1>{t("landing.title")}</h1>
          <p>{t("landing.lead")}</p>
          <div className="actions">
            <Link className="button primary large" to={signedIn ? "/resumes" : "/sign-up"}>
              {t(signedIn ? "landing.open" : "landing.start")} <ArrowRight />
            </Link>
            {sells && (
              <Link className="button quiet large" to="/pricing">
                {t("common.seePlans")}
              </Link>
            )}
          </div>
        </div>
        <div className="hero-pages" role="img" aria-label={t("landing.examples")}>
          {examples.map((src) => (
            <img key={src} className="sheet" src={src} alt="" />
          ))}
        </div>
      </section>
      <section className="features">
        {FEATURES.map(([name, Icon]) => (
          <div key={name}>
            <Icon />
            <h2>{t(`landing.${name}.title`)}</h2>
            <p>{t(`landing.${name}.text`)}</p>
          </div>
        ))}
      </section>
    </div>
  );
}
