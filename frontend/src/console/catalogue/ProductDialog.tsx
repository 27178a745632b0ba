import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../../api/client";
import { Field } from "../../ui/Field";
import { ReasonDialog } from "../parts/Action";
import { Filter } from "../parts/Filter";
import { currenciesOf, type Draft, readDraft } from "./draft";

interface Props {
  initial: Draft;
  skus: string[];
  onClose: () => void;
}

export function ProductDialog({ initial, skus, onClose }: Props) {
  const { t } = useTranslation();
  const [draft, setDraft] = useState(initial);
  // As they were at the opening, so that a save whose reply was lost can be repeated.
  const [taken] = useState(skus.filter((sku) => sku !== initial.sku));
  const { sku, product, objection } = readDraft(t, draft, taken);
  const change = (changes: Partial<Draft>) => setDraft({ ...draft, ...changes });
  const count = (field: "days" | "exports" | "stock") => (
    <Field
      label={t(`console.product.${field}`)}
      inputMode="numeric"
      value={draft[field] ?? ""}
      onChange={(value) => change({ [field]: value })}
    />
  );
  const newTitle = t(initial.stock === null ? "console.catalogue.add" : "console.catalogue.addOffer");
  return (
    <ReasonDialog
      title={initial.sku ? t("console.catalogue.editNamed", { sku }) : newTitle}
      confirm={t("console.product.save")}
      done={t("console.product.saved", { sku })}
      objection={objection}
      onClose={onClose}
      send={(reason) =>
        body(
          api.PUT("/api/v1/admin/products/{sku}", {
            params: { path: { sku } },
            body: { ...product, reason },
          }),
        )
      }
    >
      {!initial.sku && (
        <Field
          label="SKU"
          hint={t("console.product.skuHint")}
          autoCapitalize="none"
          value={draft.sku}
          onChange={(sku) => change({ sku })}
        />
      )}
      <Filter
        legend={t("console.product.kind")}
        values={["membership", "exports", "top_up"]}
        label={(kind) => t(`console.product.kinds.${kind}`)}
        value={draft.kind}
        onChange={(kind) => change({ kind })}
      />
      <div className="thirds">
        {draft.kind === "membership" && count("days")}
        {draft.kind !== "top_up" && count("exports")}
        {draft.stock !== null && count("stock")}
      </div>
      <fieldset className="field">
        <legend>{t("console.product.prices")}</legend>
        <div className="thirds">
          {currenciesOf(draft).map((currency) => (
            <Field
              key={currency}
              label={currency}
              inputMode="decimal"
              value={draft.prices[currency] ?? ""}
              onChange={(typed) => change({ prices: { ...draft.prices, [currency]: typed } })}
            />
          ))}
        </div>
      </fieldset>
      <label className="tick">
        <input
          type="checkbox"
          checked={draft.on_sale}
          onChange={({ target }) => change({ on_sale: target.checked })}
        />
        {t("console.catalogue.onSale")}
      </label>
    </ReasonDialog>
  );
}
