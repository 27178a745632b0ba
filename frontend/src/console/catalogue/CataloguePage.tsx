import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../../api/client";
import { describeGrants } from "../../billing/products";
import { useFormat } from "../../i18n/format";
import { Page } from "../../layout/Page";
import { Button } from "../../ui/Button";
import { Loaded } from "../../ui/states";
import { Badge } from "../parts/cells";
import { Table } from "../parts/Table";
import type { ConsoleProduct } from "../types";
import { blank, type Draft, draftOf } from "./draft";
import { ProductDialog } from "./ProductDialog";

export function CataloguePage() {
  const { t } = useTranslation();
  const [editing, edit] = useState<Draft>();
  const query = useQuery({
    queryKey: ["console", "products"],
    queryFn: async () => (await body(api.GET("/api/v1/admin/products"))).items,
  });
  return (
    <Page title={t("console.catalogue.title")} lead={t("console.catalogue.lead")}>
      <Loaded query={query}>
        {(products) => (
          <>
            <div className="actions">
              <Button icon={Plus} onClick={() => edit(blank(null))}>
                {t("console.catalogue.add")}
              </Button>
              <Button icon={Plus} onClick={() => edit(blank(""))}>
                {t("console.catalogue.addOffer")}
              </Button>
            </div>
            <Products products={products} onEdit={(product) => edit(draftOf(product))} />
            {editing && (
              <ProductDialog
                initial={editing}
                skus={products.map(({ sku }) => sku)}
                onClose={() => edit(undefined)}
              />
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Products({
  products,
  onEdit,
}: {
  products: ConsoleProduct[];
  onEdit: (product: ConsoleProduct) => void;
}) {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <Table
      label={t("console.catalogue.title")}
      rows={products}
      id={(row) => row.sku}
      columns={[
        { head: "SKU", cell: (row) => <strong>{row.sku}</strong> },
        {
          head: t("console.heads.gives"),
          cell: (row) => (row.kind === "top_up" ? t("products.topUp") : describeGrants(t, row.grants)),
        },
        { head: t("console.catalogue.prices"), cell: (row) => row.prices.map(format.money).join(" · ") },
        {
          head: t("console.catalogue.stock"),
          cell: ({ stock, remaining }) => stock !== null && t("console.catalogue.left", { remaining, stock }),
        },
        {
          head: t("console.heads.status"),
          cell: ({ on_sale, remaining }) => {
            if (!on_sale) return <Badge tone="plain">{t("console.catalogue.offSale")}</Badge>;
            if (remaining === 0) return <Badge tone="waiting">{t("offers.soldOut")}</Badge>;
            return <Badge tone="good">{t("console.catalogue.onSale")}</Badge>;
          },
        },
        {
          head: t("console.heads.action"),
          look: "buttons",
          cell: (row) => (
            <Button
              aria-label={t("console.catalogue.editNamed", { sku: row.sku })}
              onClick={() => onEdit(row)}
            >
              {t("console.catalogue.edit")}
            </Button>
          ),
        },
      ]}
    />
  );
}
