import { Download } from "lucide-react";
import { useTranslation } from "react-i18next";

import { saveAs } from "../../api/saveFile";
import { Button } from "../../ui/Button";
import { CopyButton } from "../parts/CopyButton";

export function RecoveryCodes({ codes, close }: { codes: string[]; close: () => void }) {
  const { t } = useTranslation();
  const text = `${codes.join("\n")}\n`;
  return (
    <>
      <p role="status">{t("twoStep.keepCodes")}</p>
      <ul className="secret recovery-codes" aria-label={t("twoStep.codes")}>
        {codes.map((code) => (
          <li key={code}>{code}</li>
        ))}
      </ul>
      <div className="actions end">
        <CopyButton text={text} />
        <Button
          autoFocus
          icon={Download}
          onClick={() => saveAs("vitae-recovery-codes.txt", new Blob([text]))}
        >
          {t("twoStep.saveCodes")}
        </Button>
        <Button look="primary" onClick={close}>
          {t("account.done")}
        </Button>
      </div>
    </>
  );
}
