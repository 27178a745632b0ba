import { Check, Copy } from "lucide-react";
import { useTranslation } from "react-i18next";

import { useAction } from "../../api/useAction";
import { Button } from "../../ui/Button";

export function CopyButton({ text }: { text: string }) {
  const { t } = useTranslation();
  const copy = useAction(async () => navigator.clipboard.writeText(text));
  return (
    <Button icon={copy.isSuccess ? Check : Copy} onClick={() => copy.run()}>
      {t(copy.isSuccess ? "account.copied" : copy.isError ? "account.notCopied" : "account.copy")}
    </Button>
  );
}
