import { type ReactNode, useId } from "react";

interface Props<T> {
  legend: string;
  hint?: string;
  look: "segments" | "swatches" | "gallery";
  options: { value: T; label: ReactNode }[];
  value: T;
  onChange: (value: T) => void;
  children?: ReactNode;
}

/** Real radio buttons under each look, so arrow keys and screen readers work as usual. */
export function Choice<T extends string>({
  legend,
  hint,
  look,
  options,
  value,
  onChange,
  children,
}: Props<T>) {
  const name = useId();
  return (
    <fieldset className="choice">
      <legend>{legend}</legend>
      <div className={look}>
        {options.map((option) => (
          <label key={option.value}>
            <input
              type="radio"
              name={name}
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            {option.label}
          </label>
        ))}
        {children}
      </div>
      {hint && <small>{hint}</small>}
    </fieldset>
  );
}
