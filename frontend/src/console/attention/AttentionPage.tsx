import { useTranslation } from "react-i18next";

import { Page } from "../../layout/Page";
import { Audits } from "./Audits";
import { DeadLetters } from "./DeadLetters";
import { Findings } from "./Findings";
import { StuckSagas } from "./StuckSagas";

export function AttentionPage() {
  const { t } = useTranslation();
  return (
    <Page title={t("console.attention.title")} lead={t("console.attention.lead")}>
      <Findings />
      <DeadLetters />
      <StuckSagas />
      <Audits />
    </Page>
  );
}
