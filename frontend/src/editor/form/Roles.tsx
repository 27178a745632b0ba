import { Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Item, Role } from "../../api/types";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { RichTextField } from "../richtext/RichText";
import { Bullets } from "./Bullets";
import { bind, type Edit, field } from "./edit";
import { Fold } from "./Fold";
import { idsWithin, newRole } from "./kinds";
import { Rows } from "./Rows";

/** The position that an entry had by itself becomes its first role. */
function withRole(item: Item, added: Role): Item {
  const { title, start, end, summary, bullets } = item;
  if (item.roles.length > 0 || !title) return { ...item, roles: [...item.roles, added] };
  const first = { ...newRole(), title, start, end, summary, bullets };
  return { ...item, title: "", start: "", end: "", summary: [], bullets: [], roles: [first, added] };
}

export function Roles({ item, edit }: { item: Item; edit: Edit<Item> }) {
  const { t } = useTranslation();
  const [added, setAdded] = useState<string>();
  const nameOf = (role: Role) => role.title || t("studio.newRole");
  const add = () => {
    const role = newRole();
    setAdded(role.id);
    edit((old) => withRole(old, role));
  };
  return (
    <div className="field wide roles">
      <Rows className="entry" rows={item.roles} edit={field(edit, "roles")} nameOf={nameOf}>
        {(role, editRole, controls) => {
          const input = bind(role, editRole, role.id);
          return (
            <Fold
              title={nameOf(role)}
              subtitle={[role.start, role.end].filter(Boolean).join(" – ")}
              holds={idsWithin(role)}
              hidden={role.hidden}
              startsOpen={role.id === added}
              controls={controls}
            >
              <Field wide label={t("fields.position")} autoFocus={role.id === added} {...input("title")} />
              <Field
                label={t("fields.start")}
                placeholder={t("form.datePrompt")}
                data-date
                {...input("start")}
              />
              <Field label={t("fields.end")} placeholder={t("form.endPrompt")} data-date {...input("end")} />
              <RichTextField label={t("fields.description")} {...input("summary")} />
              <Bullets
                label={t("fields.highlights")}
                bullets={role.bullets}
                edit={field(editRole, "bullets")}
              />
            </Fold>
          );
        }}
      </Rows>
      <Button look="quiet" icon={Plus} onClick={add}>
        {t("studio.addRole")}
      </Button>
    </div>
  );
}
