interface Props {
  label: string;
  hint?: string;
  value: boolean;
  onChange: (value: boolean) => void;
}

export function Toggle({ label, hint, value, onChange }: Props) {
  return (
    <div className="field wide toggle">
      <label>
        <input type="checkbox" checked={value} onChange={({ target }) => onChange(target.checked)} /> {label}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}
