import { Download } from "lucide-react";
import { useTranslation } from "react-i18next";

import { answer, api } from "../api/client";
import { saveFile } from "../api/saveFile";
import { useAction } from "../api/useAction";
import { useLanguage } from "../i18n";
import { Button } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";

export function ReceiptButton({ orderNo }: { orderNo: string }) {
  const { t } = useTranslation();
  const language = useLanguage();
  const download = useAction(() =>
    answer(
      api.GET("/api/v1/orders/{order_no}/receipt", {
        params: { path: { order_no: orderNo }, query: { language } },
        parseAs: "blob",
      }),
    ).then(saveFile),
  );
  return (
    <>
      <Button icon={Download} busy={download.isPending} onClick={() => download.run()}>
        {t("orders.receipt")}
      </Button>
      <ErrorNotice error={download.error} />
    </>
  );
}
