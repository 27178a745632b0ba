import type { Editor } from "@tiptap/react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field, Form } from "../../ui/Field";
import { Notice } from "../../ui/Notice";

/** Where typed text leads, if it is an address that a PDF will link to. */
function linkTarget(typed: string): string | undefined {
  if (/^(https?:\/\/|mailto:|tel:)\S+$/i.test(typed)) return typed;
  if (/^[^\s@:/]+@[^\s@/]+\.[^\s@/]+$/.test(typed)) return `mailto:${typed}`;
  if (/^[^\s@:/]+\.[^\s@:/]+(:\d+)?(\/\S*)?$/.test(typed)) return `https://${typed}`;
  return undefined;
}

export function LinkDialog({ editor, onClose }: { editor: Editor; onClose: () => void }) {
  const { t } = useTranslation();
  const existing = editor.getAttributes("link").href as string | undefined;
  const [address, setAddress] = useState(existing ?? "");
  const [refused, setRefused] = useState(false);
  const wholeLink = () => editor.chain().focus().extendMarkRange("link");

  const apply = () => {
    const text = address.trim();
    const href = linkTarget(text);
    if (!href) return setRefused(true);
    if (existing || !editor.state.selection.empty) wholeLink().setLink({ href }).run();
    else
      wholeLink()
        .insertContent({ type: "text", text, marks: [{ type: "link", attrs: { href } }] })
        .run();
    onClose();
  };
  const unlink = () => {
    wholeLink().unsetLink().run();
    onClose();
  };
  return (
    <Dialog title={t("text.link")} onClose={onClose}>
      <Form onSubmit={apply}>
        <Field
          label={t("text.address")}
          placeholder="example.com"
          inputMode="url"
          value={address}
          onChange={setAddress}
        />
        {refused && <Notice tone="error">{t("text.badAddress")}</Notice>}
        <div className="actions end">
          {existing && <Button onClick={unlink}>{t("text.unlink")}</Button>}
          <Button type="submit" look="primary">
            {t("text.apply")}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
