import { Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Bullet, Span } from "../../api/types";
import { Button } from "../../ui/Button";
import { RichText } from "../richtext/RichText";
import type { Edit } from "./edit";
import { newBullet } from "./kinds";
import { Rows } from "./Rows";

interface Props {
  label: string;
  addLabel?: string;
  bullets: Bullet[];
  edit: Edit<Bullet[]>;
}

export function Bullets({ label, addLabel, bullets, edit }: Props) {
  const { t } = useTranslation();
  const [caret, setCaret] = useState<{ id: string; offset: number }>();

  const add = () => {
    const bullet = newBullet();
    setCaret({ id: bullet.id, offset: Infinity });
    edit((list) => [...list, bullet]);
  };

  /** Enter, or pasting several lines, makes paragraphs. Each becomes a bullet. */
  const write = (id: string, [text = [], ...rest]: Span[][], offset: number) => {
    const added = rest.map((spans) => newBullet(spans));
    const last = added.at(-1);
    if (last) setCaret({ id: last.id, offset });
    edit((list) => list.flatMap((bullet) => (bullet.id === id ? [{ ...bullet, text }, ...added] : bullet)));
  };

  const erase = (bullet: Bullet) => {
    const previous = bullets[bullets.indexOf(bullet) - 1];
    if (!previous) return;
    setCaret({ id: previous.id, offset: Infinity });
    edit((list) => list.filter(({ id }) => id !== bullet.id));
  };

  return (
    <fieldset className="field wide bullets">
      <legend className={addLabel && bullets.length === 0 ? "visually-hidden" : undefined}>{label}</legend>
      <Rows className="bullet" rows={bullets} edit={edit} nameOf={() => t("form.thisHighlight")}>
        {(bullet, _, controls) => (
          <RichText
            label={t("form.highlight", { number: bullets.indexOf(bullet) + 1 })}
            placeholder={t("form.highlightPrompt")}
            value={bullet.text}
            caret={caret?.id === bullet.id ? caret : undefined}
            controls={controls}
            onChange={(paragraphs, offset) => write(bullet.id, paragraphs, offset)}
            onEraseEmpty={() => erase(bullet)}
          />
        )}
      </Rows>
      <Button look="quiet" icon={Plus} onClick={add}>
        {addLabel ?? t("form.addHighlight")}
      </Button>
    </fieldset>
  );
}
