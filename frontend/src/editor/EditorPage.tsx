import { useQuery } from "@tanstack/react-query";
import { FileQuestion } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, useParams } from "react-router";

import { statusOf } from "../api/problem";
import { loadResume } from "../resumes/requests";
import { ToSignIn } from "../session/guards";
import { useSession } from "../session/session";
import { Loaded, Message } from "../ui/states";
import { Editor } from "./Editor";

export function EditorPage() {
  const { t } = useTranslation();
  const { id = "" } = useParams();
  const session = useSession();
  // Read once a visit, never from the cache: from then on the editor holds the document.
  const query = useQuery({
    queryKey: ["resume", id],
    queryFn: () => loadResume(id),
    enabled: Boolean(session?.stamp),
    staleTime: Infinity,
    gcTime: 0,
  });

  // An editor that is open stays open when the sign-in expires.
  if (session && query.data) return <Editor key={id} resume={query.data} />;
  if (!session?.stamp) return <ToSignIn />;
  return (
    <main id="main" className="site-main">
      {[400, 404].includes(statusOf(query.error) ?? 0) ? (
        <Message icon={FileQuestion} title={t("editor.missing")} text={t("editor.missingText")}>
          <Link className="button primary" to="/resumes">
            {t("landing.open")}
          </Link>
        </Message>
      ) : (
        <Loaded query={query}>{() => null}</Loaded>
      )}
    </main>
  );
}
