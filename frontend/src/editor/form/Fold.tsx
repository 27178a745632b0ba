import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

interface Props {
  title: string;
  subtitle?: string;
  /** The ids and addresses of what is inside, so that a field can be found while it is closed. */
  holds?: string[];
  hidden?: boolean;
  startsOpen?: boolean;
  controls?: ReactNode;
  children: ReactNode;
}

/** One line that opens into a form. Closed, its fields cost nothing, however long the resume. */
export function Fold({ title, subtitle, holds, hidden, startsOpen = false, controls, children }: Props) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(startsOpen);
  return (
    <>
      <div className="fold-head">
        <button
          type="button"
          className="fold-toggle"
          aria-expanded={open}
          data-holds={holds?.join(" ")}
          onClick={() => setOpen(!open)}
        >
          <ChevronRight />
          <span>
            <strong>{title}</strong> {subtitle && <small>{subtitle}</small>}
          </span>
          {hidden && <span className="badge">{t("rows.hidden")}</span>}
        </button>
        {controls}
      </div>
      {open && <div className="fields">{children}</div>}
    </>
  );
}
