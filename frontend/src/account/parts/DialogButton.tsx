import { type ReactNode, useState } from "react";

import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";

interface Props {
  label: string;
  /** The dialog's title, if the label is not enough. */
  title?: string;
  children: (close: () => void) => ReactNode;
}

/** What is typed or shown in the dialog is forgotten when it closes. */
export function DialogButton({ label, title = label, children }: Props) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && (
        <Dialog title={title} onClose={close}>
          {children(close)}
        </Dialog>
      )}
    </>
  );
}
