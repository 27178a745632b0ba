import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";

import { isTransient, statusOf } from "../../api/problem";
import { useAction, useIntents } from "../../api/useAction";
import { describeError } from "../../i18n/describe";
import { createResume, loadResume } from "../../resumes/requests";
import { session, useSignedIn } from "../../session/session";
import { SignInForm } from "../../session/SignInForm";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import type { Autosave, SaveState } from "./Autosave";
import { drafts } from "./drafts";

interface Props {
  id: string;
  autosave: Autosave;
  state: SaveState;
}

/** Why saving has stopped, and what to do. Never a dialog, which would swallow what is being typed. */
export function SaveNotice(props: Props) {
  const { t } = useTranslation();
  const signedIn = useSignedIn();
  const { error, keptLocally } = props.state;
  const safety = t(keptLocally ? "save.keptLocally" : "save.keepOpen");
  if (!signedIn) return <Expired safety={safety} />;
  if (!error || statusOf(error) === 401) return null;
  if (statusOf(error) === 412) return <Clash {...props} />;
  if (statusOf(error) === 404) return <Deleted {...props} />;
  return (
    <Notice tone={isTransient(error) ? "warning" : "error"}>
      <p>{isTransient(error) ? t("save.retrying") : describeError(t, error)}</p>
      <p>{safety}</p>
    </Notice>
  );
}

function Expired({ safety }: { safety: string }) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Notice tone="warning" actions={<Button onClick={() => setOpen(true)}>{t("save.signInAgain")}</Button>}>
        {t("save.expired")} {safety}
      </Notice>
      {open && (
        <Dialog title={t("save.signInAgain")} onClose={() => setOpen(false)}>
          <SignInForm />
        </Dialog>
      )}
    </>
  );
}

/** Saves this tab's text as a new resume, and moves there. */
function useSaveAsCopy({ autosave }: Props) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const withKey = useIntents();
  return async () => {
    const mine = autosave.current().document;
    const title = t("save.copyTitle", { title: mine.title || mine.basics.name || t("resumes.untitled") });
    const document = { ...mine, title };
    const copy = await withKey(document, (key) => createResume({ document }, key));
    const latest = autosave.current().document;
    // Whatever was typed during the request follows as the copy's draft.
    if (latest !== mine) {
      drafts.keep(drafts.newKey(copy.id), {
        owner: session.current()?.userId,
        document: { ...latest, title },
        version: copy.version,
        unconfirmed: null,
      });
    }
    autosave.abandon();
    await navigate(`/resumes/${copy.id}`, { replace: true });
  };
}

function Clash(props: Props) {
  const { t } = useTranslation();
  const { id, autosave } = props;
  const choices = {
    keepBoth: useSaveAsCopy(props),
    keepMine: async () => autosave.overwrite(await loadResume(id)),
    keepTheirs: async () => autosave.replaceWith(await loadResume(id)),
  };
  const settle = useAction((choice: keyof typeof choices) => choices[choice]());
  const buttons = (["keepBoth", "keepMine", "keepTheirs"] as const).map((choice) => (
    <Button
      key={choice}
      look={choice === "keepBoth" ? "primary" : "plain"}
      busy={settle.isPending && settle.variables === choice}
      onClick={() => settle.run(choice)}
    >
      {t(`save.${choice}`)}
    </Button>
  ));
  return (
    <Notice tone="warning" actions={buttons}>
      {t("save.clash")} {settle.error && describeError(t, settle.error)}
    </Notice>
  );
}

function Deleted(props: Props) {
  const { t } = useTranslation();
  const copy = useAction(useSaveAsCopy(props));
  const button = (
    <Button busy={copy.isPending} onClick={() => copy.run()}>
      {t("save.saveAsNew")}
    </Button>
  );
  return (
    <Notice tone="warning" actions={button}>
      {t("save.deleted")} {copy.error && describeError(t, copy.error)}
    </Notice>
  );
}
