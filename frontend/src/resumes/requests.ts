import { api, body } from "../api/client";
import type { FieldRegion, ResumeDocument } from "../api/types";
import { svgUrl } from "../ui/svgUrl";

export type Beginning =
  { language: ResumeDocument["language"]; example: boolean } | { document: ResumeDocument };

export const createResume = (beginning: Beginning, key: string) =>
  body(api.POST("/api/v1/resumes", { params: { header: { "Idempotency-Key": key } }, body: beginning }));

export const loadResume = (id: string) => body(api.GET("/api/v1/resumes/{id}", { params: { path: { id } } }));

export const saveResume = (id: string, version: number, document: ResumeDocument) =>
  body(
    api.PUT("/api/v1/resumes/{id}", {
      params: { path: { id }, header: { "If-Match": `"${version}"` } },
      body: { document },
    }),
  );

export const deleteResume = (id: string) =>
  body(api.DELETE("/api/v1/resumes/{id}", { params: { path: { id } } }));

export interface PageImage {
  hash: string;
  width: number;
  height: number;
  src: string;
  fields: FieldRegion[];
}

/** Lays the document out. The server leaves out the pages that are `known` already. */
export async function layOut(document: ResumeDocument, known: PageImage[] = []) {
  const sources = new Map(known.map(({ hash, src }) => [hash, src]));
  const request = { document, known_pages: [...sources.keys()] };
  const { pages, ...notes } = await body(api.POST("/api/v1/resumes/preview", { body: request }));
  const images = pages.map(({ svg, ...page }): PageImage => ({
    ...page,
    src: sources.get(page.hash) ?? svgUrl(svg ?? ""),
  }));
  return { pages: images, ...notes };
}
