import { useQueryClient } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { useAction, useIntents } from "../../api/useAction";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field, Form } from "../../ui/Field";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { useAnnounce } from "./Announcer";

interface DialogProps {
  title: string;
  /** The words on the button that carries it out. */
  confirm: string;
  /** What the page says afterwards. */
  done: string;
  danger?: boolean;
  /** What must be corrected first. It is shown at the first try. */
  objection?: string;
  /** `key` stays the same when the request is repeated after a lost reply. */
  send: (reason: string, key: string) => Promise<unknown>;
  children: ReactNode;
}

/** Every change that an operator makes goes through this: it asks why, and sends once. */
export function ReasonDialog({ onClose, ...action }: DialogProps & { onClose: () => void }) {
  const { t } = useTranslation();
  const queryClient = useQueryClient();
  const announce = useAnnounce();
  const withKey = useIntents();
  const [reason, setReason] = useState("");
  const [tried, setTried] = useState(false);
  const why = reason.trim();
  const objection = action.objection ?? (why ? undefined : t("console.reason.missing"));
  const sending = useAction(async () => {
    await withKey(why, (key) => action.send(why, key));
    await queryClient.invalidateQueries({ queryKey: ["console"] });
    onClose();
    announce(action.done);
  });
  const submit = () => {
    setTried(true);
    if (!objection) sending.run();
  };
  return (
    <Dialog title={action.title} onClose={onClose}>
      <Form onSubmit={submit}>
        {action.children}
        <Field
          label={t("console.reason.label")}
          hint={t("console.reason.hint")}
          aria-required
          maxLength={500}
          value={reason}
          onChange={setReason}
        />
        {tried && objection ? (
          <Notice tone="error">{objection}</Notice>
        ) : (
          <ErrorNotice error={sending.error} />
        )}
        <div className="actions end">
          <Button onClick={onClose}>{t("common.cancel")}</Button>
          <Button type="submit" look={action.danger ? "danger" : "primary"} busy={sending.isPending}>
            {action.confirm}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

type Props = Omit<DialogProps, "confirm"> &
  Pick<ComponentProps<typeof Button>, "look" | "icon"> & { label: string; confirm?: string };

/** A button that opens a `ReasonDialog`. */
export function Action({ label, look, icon, confirm = label, ...dialog }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button look={look} icon={icon} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && <ReasonDialog confirm={confirm} onClose={() => setOpen(false)} {...dialog} />}
    </>
  );
}
