import { useState } from "react";
import { useSearchParams } from "react-router";

import { Choice } from "../../ui/Choice";

/** One of `values`, kept in the address so that Back and a shared link keep it. */
export function useFilter<const T extends string>(
  name: string,
  values: readonly [T, ...T[]],
  usual = values[0],
) {
  const [params, setParams] = useSearchParams();
  // The address changes only in a later render, and a radio button must not spring back meanwhile.
  const [picked, pick] = useState<{ value: T; over: URLSearchParams }>();
  const value =
    picked?.over === params ? picked.value : (values.find((each) => each === params.get(name)) ?? usual);
  const onChange = (next: T) => {
    pick({ value: next, over: params });
    setParams({ ...Object.fromEntries(params), [name]: next }, { replace: true, preventScrollReset: true });
  };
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
