import { Plus, SeparatorHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Item, Section } from "../../api/types";
import { Button, IconButton } from "../../ui/Button";
import { type Edit, field } from "./edit";
import { Fold } from "./Fold";
import { ItemFields } from "./ItemFields";
import { idsWithin, newItem } from "./kinds";
import { Rows } from "./Rows";

interface Props {
  section: Section;
  edit: Edit<Section>;
  controls: ReactNode;
  usualHeading: string;
  /** The entry added last, which opens by itself and takes the focus. */
  addedItem: string | undefined;
  onAdded: (id: string) => void;
}

export function SectionForm({ section, edit, controls, usualHeading, addedItem, onAdded }: Props) {
  const { t } = useTranslation();
  const editItems = field(edit, "items");
  const nameOf = (item: Item) => item.title || item.organization || t("form.newEntry");
  const gistOf = (item: Item) => (item.title && item.organization) || item.keywords.join(", ") || item.detail;
  const add = () => {
    const item = newItem();
    onAdded(item.id);
    editItems((items) => [...items, item]);
  };
  return (
    <section aria-label={section.title || usualHeading}>
      <div className="section-head">
        <input
          aria-label={t("form.heading")}
          title={t("form.rename")}
          placeholder={usualHeading}
          value={section.title}
          onChange={({ target: { value } }) => field(edit, "title")(() => value)}
        />
        {section.hidden && <span className="badge">{t("rows.hidden")}</span>}
        {section.kind !== "letter" && (
          <span className={section.starts_page ? undefined : "row-controls"}>
            <IconButton
              icon={SeparatorHorizontal}
              label={t("studio.sectionStartsPage", { name: section.title || usualHeading })}
              aria-pressed={section.starts_page}
              onClick={() => field(edit, "starts_page")((old) => !old)}
            />
          </span>
        )}
        {controls}
      </div>
      <Rows className="entry" rows={section.items} edit={editItems} nameOf={nameOf}>
        {(item, editItem, itemControls) => (
          <Fold
            title={nameOf(item)}
            subtitle={gistOf(item)}
            holds={idsWithin(item)}
            hidden={item.hidden}
            startsOpen={item.id === addedItem}
            controls={itemControls}
          >
            <ItemFields kind={section.kind} item={item} edit={editItem} autoFocus={item.id === addedItem} />
          </Fold>
        )}
      </Rows>
      <Button look="quiet" icon={Plus} onClick={add}>
        {t(`addEntry.${section.kind}`)}
      </Button>
    </section>
  );
}
