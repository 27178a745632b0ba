import { type ComponentProps, type ReactNode, useId } from "react";

export interface FieldProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  hint?: string;
  /** A button at the end of the box. */
  action?: ReactNode;
  wide?: boolean;
  onChange: (value: string) => void;
}

export function Field({ label, hint, action, wide, onChange, ...input }: FieldProps) {
  const id = useId();
  return (
    <div className={wide ? "field wide" : "field"}>
      <label htmlFor={id}>{label}</label>
      <div className="box">
        <input
          id={id}
          dir="auto"
          autoComplete="off"
          aria-describedby={hint && `${id}-hint`}
          onChange={(event) => onChange(event.target.value)}
          {...input}
        />
        {action}
      </div>
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Form({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }) {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}
