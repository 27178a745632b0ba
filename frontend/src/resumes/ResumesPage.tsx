import { Feather } from "lucide-react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { usePagedList } from "../api/usePagedList";
import { Page } from "../layout/Page";
import { MoreButton } from "../ui/MoreButton";
import { Loaded, Message } from "../ui/states";
import { Beginnings } from "./Beginnings";
import { ResumeCard } from "./ResumeCard";

export function ResumesPage() {
  const { t } = useTranslation();
  const query = usePagedList(["resumes"], (cursor) =>
    body(api.GET("/api/v1/resumes", { params: { query: { cursor } } })),
  );
  return (
    <Page title={t("resumes.title")}>
      <Beginnings />
      <Loaded query={query}>
        {(resumes) =>
          resumes.length > 0 ? (
            <ul className="resumes">
              {resumes.map((resume) => (
                <ResumeCard key={resume.id} resume={resume} />
              ))}
            </ul>
          ) : (
            <Message icon={Feather} title={t("resumes.empty")} text={t("resumes.emptyText")} />
          )
        }
      </Loaded>
      <MoreButton query={query} />
    </Page>
  );
}
