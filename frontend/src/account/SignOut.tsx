import { LogOut } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { useAction } from "../api/useAction";
import { logOut } from "../session/cookie";
import { session } from "../session/session";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ActionForm } from "./parts/ActionForm";
import { DialogButton } from "./parts/DialogButton";
import { Unsaved, unsavedResumes } from "./Unsaved";

/** Asks first if edits would be lost. Only the server can end a sign-in, so a failure is shown. */
export function SignOut() {
  const { t } = useTranslation();
  const [asking, setAsking] = useState(false);
  const signOut = useAction(() => logOut().then(session.end));
  const close = () => {
    setAsking(false);
    if (signOut.isError) signOut.reset();
  };
  const unsaved = () => unsavedResumes().length > 0;
  return (
    <>
      <Button
        icon={LogOut}
        busy={signOut.isPending}
        onClick={() => (unsaved() ? setAsking(true) : signOut.run())}
      >
        {t("auth.signOut")}
      </Button>
      {(asking || signOut.isError) && (
        <Dialog title={t(asking ? "signOut.title" : "signOut.failed")} onClose={close}>
          <ActionForm
            action={signOut}
            danger={asking}
            confirm={t(asking ? "signOut.discard" : "common.retry")}
            onCancel={close}
          >
            <Unsaved />
          </ActionForm>
        </Dialog>
      )}
    </>
  );
}

export function SignOutEverywhere() {
  const { t } = useTranslation();
  const signOut = useAction(() => body(api.DELETE("/api/v1/me/sign-ins")).then(session.end));
  return (
    <DialogButton label={t("signOut.everywhere")} title={t("signOut.everywhereTitle")}>
      {(close) => (
        <ActionForm action={signOut} confirm={t("auth.signOut")} onCancel={close}>
          <p>{t("signOut.everywhereText")}</p>
          <Unsaved />
        </ActionForm>
      )}
    </DialogButton>
  );
}
