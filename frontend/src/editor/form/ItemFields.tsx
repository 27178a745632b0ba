import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Item, SectionKind } from "../../api/types";
import { Field } from "../../ui/Field";
import { Toggle } from "../../ui/Toggle";
import { RichTextField } from "../richtext/RichText";
import { Bullets } from "./Bullets";
import { bind, type Edit, field } from "./edit";
import { Keywords } from "./Keywords";
import { ALL_FIELDS, type ItemField, KIND_FIELDS } from "./kinds";
import { Roles } from "./Roles";

/** Once an employer has several roles, each role has these. */
const OF_A_ROLE: ItemField[] = ["title", "start", "end", "summary", "bullets"];

interface Props {
  kind: SectionKind;
  item: Item;
  edit: Edit<Item>;
  autoFocus: boolean;
}

export function ItemFields({ kind, item, edit, autoFocus }: Props) {
  const { t } = useTranslation();
  const labels = KIND_FIELDS[kind];
  const input = bind(item, edit, item.id);
  // An import can fill a field that this kind does not ask for. It prints, so it must be
  // editable, and it stays in the form while it is being emptied.
  const [atOpening] = useState(item);
  const names = (Object.keys(ALL_FIELDS) as ItemField[]).filter(
    (name) =>
      (name in labels && !(item.roles.length > 0 && OF_A_ROLE.includes(name))) ||
      atOpening[name].length > 0 ||
      item[name].length > 0,
  );

  const inputs = names.map((name) => {
    const label = t(`fields.${labels[name] ?? ALL_FIELDS[name]}`);
    switch (name) {
      case "summary":
        return <RichTextField key={name} label={label} {...input(name)} />;
      case "bullets":
        return <Bullets key={name} label={label} bullets={item.bullets} edit={field(edit, name)} />;
      case "keywords":
        return <Keywords key={name} label={label} {...input(name)} />;
      case "start":
      case "end": {
        const prompt = name === "end" && labels.start ? "form.endPrompt" : "form.datePrompt";
        return <Field key={name} label={label} placeholder={t(prompt)} data-date {...input(name)} />;
      }
      default:
        return (
          <Field
            key={name}
            label={label}
            // Keeps the two dates on one row.
            wide={name === "detail" && names.includes("start") && !names.includes("note")}
            autoFocus={autoFocus && name === "title"}
            inputMode={name === "url" ? "url" : "text"}
            {...input(name)}
          />
        );
    }
  });
  return (
    <>
      {inputs}
      {(kind === "work" || kind === "volunteer" || item.roles.length > 0) && (
        <Roles item={item} edit={edit} />
      )}
      {kind !== "letter" && <Toggle label={t("studio.startsPage")} {...input("starts_page")} />}
    </>
  );
}
