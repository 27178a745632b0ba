import { useTranslation } from "react-i18next";

import type { Warning } from "../api/types";
import { describeWarning } from "../i18n/describe";

export function Warnings({ warnings }: { warnings: Warning[] }) {
  const { t } = useTranslation();
  return (
    <ul className="warnings">
      {warnings.map((warning, index) => (
        <li key={index}>{describeWarning(t, warning)}</li>
      ))}
    </ul>
  );
}
