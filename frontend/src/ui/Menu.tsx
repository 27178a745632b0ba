import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from "react";

import { Button } from "./Button";

interface Props extends Pick<ComponentProps<typeof Button>, "look" | "icon" | "busy"> {
  label: string;
  children: ReactNode;
}

/** A button that reveals further buttons. Choosing one, Escape, or going elsewhere closes it. */
export function Menu({ label, children, ...button }: Props) {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const opener = useRef<HTMLButtonElement>(null);

  useEffect(() => {
    if (!open) return;
    const listening = new AbortController();
    const leave = ({ target }: Event) => {
      if (!root.current?.contains(target as Node)) setOpen(false);
    };
    for (const type of ["pointerdown", "focusin"]) document.addEventListener(type, leave, listening);
    return () => listening.abort();
  }, [open]);

  const close = () => {
    setOpen(false);
    opener.current?.focus();
  };
  return (
    <div ref={root} className="menu" onKeyDown={({ key }) => key === "Escape" && close()}>
      <Button ref={opener} aria-expanded={open} onClick={() => setOpen(!open)} {...button}>
        {label}
      </Button>
      {open && (
        <div className="menu-panel" onClick={close}>
          {children}
        </div>
      )}
    </div>
  );
}

interface MenuItemProps {
  icon: LucideIcon;
  label: string;
  hint: string;
  onClick: () => void;
}

export function MenuItem({ icon: Icon, label, hint, onClick }: MenuItemProps) {
  return (
    <button type="button" className="menu-item" onClick={onClick}>
      <Icon />
      <span>
        {label} <small>{hint}</small>
      </span>
    </button>
  );
}
