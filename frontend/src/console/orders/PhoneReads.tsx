import { useTranslation } from "react-i18next";

import { api, body } from "../../api/client";
import { MoreButton } from "../../ui/MoreButton";
import { Loaded } from "../../ui/states";
import { Time, UserLink } from "../parts/cells";
import { Table } from "../parts/Table";
import { usePages } from "../parts/usePages";

/** Each time that an account's phone was decrypted. */
export function PhoneReads({ userId }: { userId: string }) {
  const { t } = useTranslation();
  const query = usePages(["phone-reads", userId], (cursor) =>
    body(
      api.GET("/api/v1/admin/users/{user_id}/phone-reads", {
        params: { path: { user_id: userId }, query: { cursor } },
      }),
    ),
  );
  return (
    <section className="stack">
      <h2>{t("console.phone.reads")}</h2>
      <Loaded query={query}>
        {(rows) => (
          <Table
            label={t("console.phone.reads")}
            empty={t("console.phone.empty")}
            rows={rows}
            id={(row) => row.id}
            columns={[
              { head: t("console.phone.purpose"), cell: (row) => t(`console.phone.purposes.${row.purpose}`) },
              {
                head: t("console.heads.startedBy"),
                cell: ({ operator_id }) =>
                  operator_id ? <UserLink userId={operator_id} /> : t("console.phone.system"),
              },
              { head: t("console.heads.time"), cell: (row) => <Time at={row.at} /> },
            ]}
          />
        )}
      </Loaded>
      <MoreButton query={query} />
    </section>
  );
}
