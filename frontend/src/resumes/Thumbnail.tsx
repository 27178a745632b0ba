import { useQuery } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import { useEffect, useRef, useState } from "react";

import type { ResumeDocument } from "../api/types";
import { layOut } from "./requests";

// One at a time, so that a long list does not crowd the server's renderers.
let queue: Promise<unknown> = Promise.resolve();

interface Props {
  /** Changes whenever the document does. */
  revision: unknown;
  document: () => ResumeDocument | Promise<ResumeDocument>;
}

/** A resume's first page, laid out once it scrolls into view. */
export function Thumbnail({ revision, document }: Props) {
  const frame = useRef<HTMLSpanElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) =>
      setSeen(entries.some((entry) => entry.isIntersecting)),
    );
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  const { data: page } = useQuery({
    queryKey: ["thumbnail", revision],
    queryFn: ({ signal }) => {
      const turn = queue.then(async () => {
        signal.throwIfAborted();
        return (await layOut(await document())).pages[0] ?? null;
      });
      queue = turn.catch(() => null);
      return turn;
    },
    enabled: seen,
    staleTime: Infinity,
    placeholderData: (previous) => previous,
  });
  return (
    <span ref={frame} className="sheet thumbnail">
      {page ? <img src={page.src} alt="" /> : <FileText />}
    </span>
  );
}
