import { useSearchParams } from "react-router";

import { Choice } from "../../ui/Choice";

/** One of `values`, kept in the address so that Back and a shared link keep it. */
export function useFilter<const T extends string>(
  name: string,
  values: readonly [T, ...T[]],
  usual = values[0],
) {
  const [params, setParams] = useSearchParams();
  const value = values.find((each) => each === params.get(name)) ?? usual;
  const onChange = (next: T) =>
    setParams(
      { ...Object.fromEntries(params), [name]: next },
      { replace: true, preventScrollReset: true, flushSync: true },
    );
  return { values, value, onChange };
}

interface Props<T> {
  legend: string;
  values: readonly T[];
  value: T;
  label: (value: T) => string;
  onChange: (value: T) => void;
}

export function Filter<T extends string>({ values, label, ...choice }: Props<T>) {
  return (
    <div className="filter">
      <Choice look="segments" options={values.map((value) => ({ value, label: label(value) }))} {...choice} />
    </div>
  );
}
