export function saveAs(name: string, data: Blob) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(data);
  link.click();
  // Safari reads the file only after its own prompt has been answered.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Saves an answer as a download, under the name that the server gave it. */
export function saveFile({ data, headers }: { data: Blob; headers: Headers }) {
  const disposition = headers.get("Content-Disposition") ?? "";
  const encoded = /filename\*=UTF-8''([^;]+)/i.exec(disposition)?.[1];
  const name = encoded ? decodeURIComponent(encoded) : /filename="([^"]+)"/i.exec(disposition)?.[1];
  saveAs(name ?? "", data);
}
