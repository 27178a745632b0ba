import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { templatesQuery } from "../../api/queries";
import type { ResumeDocument } from "../../api/types";
import { layOut } from "../../resumes/requests";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import { Loaded } from "../../ui/states";
import type { Edit } from "../form/edit";

/** A resume stays in the version of its template that it was finished in, until its writer chooses. */
export function Upgrade({ document, edit }: { document: ResumeDocument; edit: Edit<ResumeDocument> }) {
  const { t } = useTranslation();
  const [comparing, setComparing] = useState(false);
  const newest = useQuery(templatesQuery).data?.find(({ id }) => id === document.design.template)?.version;
  if (!newest || (document.design.template_version ?? newest) >= newest) return null;

  const upgraded = (old: ResumeDocument) => ({ ...old, design: { ...old.design, template_version: newest } });
  const close = () => setComparing(false);
  return (
    <Notice>
      {t("studio.upgrade.offer")}{" "}
      <Button onClick={() => setComparing(true)}>{t("studio.upgrade.compare")}</Button>
      {comparing && (
        <Dialog title={t("studio.upgrade.compare")} onClose={close}>
          <div className="side-by-side">
            <Version document={document} choice={t("studio.upgrade.keep")} onChoose={close} />
            <Version
              document={upgraded(document)}
              choice={t("studio.upgrade.use")}
              onChoose={() => edit(upgraded)}
            />
          </div>
        </Dialog>
      )}
    </Notice>
  );
}

function Version({
  document,
  choice,
  onChoose,
}: {
  document: ResumeDocument;
  choice: string;
  onChoose: () => void;
}) {
  const { t } = useTranslation();
  const query = useQuery({ queryKey: ["layout", document], queryFn: () => layOut(document), gcTime: 0 });
  return (
    <div className="stack">
      <Button onClick={onChoose}>{choice}</Button>
      <Loaded query={query}>
        {({ pages }) =>
          pages.map(({ src }, index) => (
            <img key={index} className="sheet" src={src} alt={t("editor.page", { number: index + 1 })} />
          ))
        }
      </Loaded>
    </div>
  );
}
