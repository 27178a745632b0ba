import { Download, Text } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { answer, api } from "../api/client";
import { saveFile } from "../api/saveFile";
import type { components } from "../api/schema";
import type { Span } from "../api/types";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { ErrorNotice } from "../ui/Notice";
import { svgUrl } from "../ui/svgUrl";

const TAGS = { section: "h2", entry: "h3", paragraph: "p" } as const;

interface Props {
  resume: components["schemas"]["SharedResume"];
  params: { path: { token: string }; header: { "Share-Key": string } };
}

export function SharedResume({ resume, params }: Props) {
  const { t } = useTranslation();
  const [asText, setAsText] = useState(false);
  const download = useAction(async () => {
    saveFile(await answer(api.GET("/api/v1/shared/{token}/pdf", { params, parseAs: "blob" })));
  });
  return (
    <>
      <header className="shared-bar">
        <h1 dir="auto">{resume.name || t("shared.title")}</h1>
        <Button icon={Text} aria-pressed={asText} onClick={() => setAsText(!asText)}>
          {t("shared.showText")}
        </Button>
        {resume.offers_pdf && (
          <Button look="primary" icon={Download} busy={download.isPending} onClick={() => download.run()}>
            {t("shared.download")}
          </Button>
        )}
      </header>
      <main id="main">
        <ErrorNotice error={download.error} />
        {/* The pages are drawings. A screen reader gets the text in both views. */}
        {!asText &&
          resume.pages.map(({ svg, width, height }, index) => (
            <img key={index} className="sheet" alt="" src={svgUrl(svg)} width={width} height={height} />
          ))}
        <article
          className={asText ? "sheet" : "visually-hidden"}
          lang={resume.language}
          dir={resume.rtl ? "rtl" : "ltr"}
          // A link that has the keyboard's focus must be seen.
          onFocus={() => setAsText(true)}
        >
          {resume.text.map(({ role, lines }, index) => {
            if (role === "list") {
              return (
                <ul key={index}>
                  {lines.map((line, index) => (
                    <li key={index}>{line.map(formatted)}</li>
                  ))}
                </ul>
              );
            }
            const Tag = TAGS[role];
            return <Tag key={index}>{lines.flat().map(formatted)}</Tag>;
          })}
        </article>
      </main>
    </>
  );
}

function formatted({ text, bold, italic, link }: Span, index: number) {
  let content: ReactNode = text;
  if (bold) content = <strong>{content}</strong>;
  if (italic) content = <em>{content}</em>;
  return link ? (
    <a key={index} href={link} rel="nofollow ugc noreferrer">
      {content}
    </a>
  ) : (
    <span key={index}>{content}</span>
  );
}
