import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { Form } from "../../ui/Field";
import { ErrorNotice } from "../../ui/Notice";

interface Props {
  action: { run: () => void; isPending: boolean; error: unknown };
  /** The words on the button that carries it out. */
  confirm: string;
  danger?: boolean;
  onCancel: () => void;
  children: ReactNode;
}

export function ActionForm({ action, confirm, danger, onCancel, children }: Props) {
  const { t } = useTranslation();
  return (
    <Form onSubmit={action.run}>
      {children}
      <ErrorNotice error={action.error} />
      <div className="actions end">
        <Button onClick={onCancel}>{t("common.cancel")}</Button>
        <Button type="submit" look={danger ? "danger" : "primary"} busy={action.isPending}>
          {confirm}
        </Button>
      </div>
    </Form>
  );
}
