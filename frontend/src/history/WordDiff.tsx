const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const words = (text: string) => Array.from(segmenter.segment(text), ({ segment }) => segment);

/** One text, with the stretch of words that changed struck out and written anew. */
export function WordDiff({ before, after }: { before: string; after: string }) {
  const [old, now] = [words(before), words(after)];
  const shortest = Math.min(old.length, now.length);
  let start = 0;
  while (start < shortest && old[start] === now[start]) start++;
  let end = 0;
  while (start + end < shortest && old.at(-1 - end) === now.at(-1 - end)) end++;
  const middle = (all: string[]) => all.slice(start, all.length - end).join("");
  return (
    <p className="change-text" dir="auto">
      {now.slice(0, start).join("")}
      {middle(old) && <del>{middle(old)}</del>}
      {middle(now) && <ins>{middle(now)}</ins>}
      {now.slice(now.length - end).join("")}
    </p>
  );
}
