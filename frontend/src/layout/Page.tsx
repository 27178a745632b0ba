import type { ReactNode } from "react";

interface Props {
  title: string;
  lead?: string;
  width?: "narrow" | "medium" | "full";
  children: ReactNode;
}

export function Page({ title, lead, width = "full", children }: Props) {
  return (
    <div className={`page ${width}`}>
      <title>{`${title} · Vitae`}</title>
      <div className="page-head">
        <h1>{title}</h1>
        {lead && <p>{lead}</p>}
      </div>
      {children}
    </div>
  );
}
