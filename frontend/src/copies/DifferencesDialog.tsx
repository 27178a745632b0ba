import { useRef } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";

import { api, body } from "../api/client";
import type { components } from "../api/schema";
import { useAction } from "../api/useAction";
import type { Autosave } from "../editor/autosave/Autosave";
import { type Change, Changes } from "../history/Changes";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { ErrorNotice } from "../ui/Notice";

interface Props {
  id: string;
  mainId: string;
  autosave: Autosave;
  differences: components["schemas"]["ResumeDifferences"];
  refetch: () => Promise<unknown>;
  onClose: () => void;
}

export function DifferencesDialog({ id, mainId, autosave, differences, refetch, onClose }: Props) {
  const { t } = useTranslation();
  const top = useRef<HTMLAnchorElement>(null);
  const decide = useAction(async (decision: components["schemas"]["ResumeDifferenceDecision"]) => {
    await autosave.flush();
    const params = { path: { id }, header: { "If-Match": `"${differences.version}"` } };
    const deciding = body(api.POST("/api/v1/resumes/{id}/differences", { params, body: decision }));
    autosave.replaceWith(await deciding.finally(refetch));
    // The button that had the focus is gone.
    top.current?.focus({ preventScroll: true });
  });
  const unlink = useAction(async () => {
    await autosave.flush();
    autosave.replaceWith(await body(api.DELETE("/api/v1/resumes/{id}/link", { params: { path: { id } } })));
    await refetch();
  });
  const actions = (change: Change) =>
    (change.outdated_source === null ? (["revert"] as const) : (["accept", "revert"] as const)).map(
      (decision) => (
        <Button key={decision} onClick={() => decide.run({ change: change.id, decision })}>
          {t(`copies.${decision}`)}
        </Button>
      ),
    );

  const { changes } = differences;
  const untranslated = changes.filter(({ kind }) => kind === "untranslated");
  const groups = [
    ["toReview", changes.filter((it) => it.outdated_source !== null)],
    ["own", changes.filter((it) => it.outdated_source === null && it.kind !== "untranslated")],
  ] as const;
  return (
    <Dialog title={t("copies.differences")} onClose={onClose}>
      <Link ref={top} to={`/resumes/${mainId}`}>
        {t("copies.openMain")}
      </Link>
      <ErrorNotice error={decide.error ?? unlink.error} />
      {changes.length === 0 && <p>{t("copies.same")}</p>}
      {groups.map(
        ([name, group]) =>
          group.length > 0 && (
            <section key={name}>
              <h3>{t(`copies.${name}`)}</h3>
              <Changes changes={group} actions={actions} />
            </section>
          ),
      )}
      {untranslated.length > 0 && (
        <details>
          <summary>{t("copies.untranslated", { count: untranslated.length })}</summary>
          <Changes changes={untranslated} />
        </details>
      )}
      <details>
        <summary>{t("copies.unlink")}</summary>
        <div className="card-head">
          <small>{t("copies.unlinkText")}</small>
          <Button look="danger" busy={unlink.isPending} onClick={() => unlink.run()}>
            {t("copies.unlink")}
          </Button>
        </div>
      </details>
    </Dialog>
  );
}
