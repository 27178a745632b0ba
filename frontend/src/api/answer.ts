import { Problem } from "./problem";

interface Answer<T> {
  data?: T;
  error?: unknown;
  response: Response;
}

/** The successful answer to a call. Anything else is thrown as a `Problem`. */
export async function answer<T>(call: Promise<Answer<T>>) {
  const { data, error, response } = await call.catch((failure: unknown) => {
    throw failure instanceof Problem ? failure : new Problem(0, "offline");
  });
  if (!response.ok) throw Problem.from(response, error);
  return { data: data as T, headers: response.headers };
}

/** The body of the successful answer to a call. */
export async function body<T>(call: Promise<Answer<T>>): Promise<T> {
  return (await answer(call)).data;
}
