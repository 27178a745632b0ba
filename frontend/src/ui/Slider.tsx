import { useId } from "react";

interface Props {
  label: string;
  min: number;
  max: number;
  value: number;
  onChange: (percent: number) => void;
}

export function Slider({ label, min, max, value, onChange }: Props) {
  const id = useId();
  return (
    <div className="slider">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        type="range"
        min={min}
        max={max}
        value={value}
        aria-valuetext={`${value}%`}
        onChange={({ target }) => onChange(target.valueAsNumber)}
      />
      <span aria-hidden>{value}%</span>
    </div>
  );
}
