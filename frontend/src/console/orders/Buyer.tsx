import { Eye } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../../api/client";
import { Action } from "../parts/Action";

/** Whom a search found. A revealed phone stays out of the query cache, so it goes with the page. */
export function Buyer({ userId, masked }: { userId: string; masked: string }) {
  const { t } = useTranslation();
  const [phone, setPhone] = useState<string>();
  const reveal = async (reason: string) => {
    const request = { params: { path: { user_id: userId } }, body: { reason } };
    setPhone((await body(api.POST("/api/v1/admin/users/{user_id}/phone", request))).phone);
  };
  return (
    <div className="toolbar-row">
      <p role="status">{t("console.search.buyer", { phone: phone ?? masked, id: userId })}</p>
      {!phone && (
        <Action
          icon={Eye}
          label={t("console.phone.reveal")}
          title={t("console.phone.reveal")}
          done={t("console.phone.revealed")}
          send={reveal}
        >
          <p>{t("console.phone.revealText")}</p>
        </Action>
      )}
    </div>
  );
}
