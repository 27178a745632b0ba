import { type ReactNode, useId } from "react";

export function Card({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}) {
  const id = useId();
  return (
    <section className="card stack settings" aria-labelledby={id}>
      <div className="card-head">
        <h2 id={id}>{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}

interface SettingProps {
  name: string;
  badge?: string;
  text: string;
  /** Shown below the row. */
  notice?: ReactNode;
  /** Its buttons. */
  children?: ReactNode;
}

/** A row of a card's list. */
export function Setting({ name, badge, text, notice, children }: SettingProps) {
  return (
    <li className="setting">
      <div className="setting-text">
        <strong>{name}</strong> {badge && <span className="badge paid">{badge}</span>}
        <p>{text}</p>
      </div>
      {children && <div className="actions">{children}</div>}
      {notice}
    </li>
  );
}
