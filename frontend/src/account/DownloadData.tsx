import { Download } from "lucide-react";
import { useTranslation } from "react-i18next";

import { answer, api } from "../api/client";
import { saveFile } from "../api/saveFile";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";
import { Setting } from "./parts/Card";

export function DownloadData() {
  const { t } = useTranslation();
  const download = useAction(() => answer(api.GET("/api/v1/me/data", { parseAs: "blob" })).then(saveFile));
  return (
    <Setting
      name={t("account.copyOfData")}
      text={t("account.dataText")}
      notice={<ErrorNotice error={download.error} />}
    >
      <Button icon={Download} busy={download.isPending} onClick={() => download.run()}>
        {t("account.download")}
      </Button>
    </Setting>
  );
}
