/** The options of a request whose body is a file, which the schema can only describe as a string. */
export const upload = (bytes: BodyInit | null, type = "application/octet-stream") => ({
  body: "",
  bodySerializer: () => bytes,
  headers: { "Content-Type": type },
});
