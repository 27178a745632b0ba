import { api, body } from "../api/client";
import { Problem } from "../api/problem";
import { upload } from "../api/upload";

/** The server's limit. A larger file is refused here, without the wait for its upload. */
const MAX_FILE_BYTES = 10 * 1024 * 1024;

export async function readFile(file: File) {
  if (file.size > MAX_FILE_BYTES) throw new Problem(413, "file-too-large");
  // A copy, so that what is saved is what was shown even if the file changes on disk meanwhile.
  const bytes = new Blob([await file.arrayBuffer()]);
  return { fileName: file.name, bytes, ...(await body(api.POST("/api/v1/resumes/read", upload(bytes)))) };
}

export type Reading = Awaited<ReturnType<typeof readFile>>;

export const importFile = (bytes: Blob) => body(api.POST("/api/v1/resumes/import", upload(bytes)));
