import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "plain" | "primary" | "quiet" | "danger";
  large?: boolean;
  icon?: LucideIcon;
  /** Shows a spinner. Unlike `disabled`, it leaves the keyboard's focus where it is. */
  busy?: boolean;
}

export function Button({ look = "plain", large, icon: Icon, busy, children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`button ${look}${large ? " large" : ""}`} aria-busy={busy} {...rest}>
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps) {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}
