import "./i18n";
import "./tour.css";

import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link, useParams } from "react-router";

import { siteQuery } from "../api/queries";
import { Page } from "../layout/Page";
import { NotFoundPage } from "../pages/DeadEnds";
import { Loaded } from "../ui/states";
import { Experiment } from "./Experiment";
import { EXPERIMENTS } from "./experiments";

export function TourPage() {
  const { t } = useTranslation();
  const { experiment = EXPERIMENTS[0] } = useParams();
  const chosen = EXPERIMENTS.find((name) => name === experiment);
  return (
    <Loaded query={useQuery(siteQuery)}>
      {({ sandbox }) =>
        sandbox && chosen ? (
          <Page title={t("nav.tour")} lead={t("tour.lead")}>
            <div className="tour">
              <nav aria-label={t("tour.list")}>
                {EXPERIMENTS.map((name) => (
                  <Link key={name} to={`/how-it-works/${name}`} aria-current={name === chosen && "page"}>
                    {t(`tour.experiments.${name}.title`)}
                  </Link>
                ))}
              </nav>
              <Experiment key={chosen} name={chosen} />
            </div>
          </Page>
        ) : (
          <NotFoundPage />
        )
      }
    </Loaded>
  );
}
