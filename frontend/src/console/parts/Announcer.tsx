import { X } from "lucide-react";
import { createContext, type ReactNode, use, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { IconButton } from "../../ui/Button";
import { Notice } from "../../ui/Notice";

const SHOWN_MS = 8000;

const Announce = createContext<(text: string) => void>(() => undefined);

export const useAnnounce = () => use(Announce);

/** Says that an action went through. It outlives the action's row, which has often gone by then. */
export function Announcer({ children }: { children: ReactNode }) {
  const { t } = useTranslation();
  const [news, setNews] = useState<{ text: string }>();
  const content = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!news) return;
    if (document.activeElement === document.body) content.current?.focus({ preventScroll: true });
    const timer = setTimeout(() => setNews(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [news]);
  return (
    <Announce value={(text) => setNews({ text })}>
      <div ref={content} className="console-content" tabIndex={-1}>
        {children}
      </div>
      <div className="announcer" aria-live="polite">
        {news && (
          <Notice
            actions={<IconButton icon={X} label={t("common.close")} onClick={() => setNews(undefined)} />}
          >
            {news.text}
          </Notice>
        )}
      </div>
    </Announce>
  );
}
