import type { ReactNode } from "react";

export interface Column<Row> {
  head: string;
  cell: (row: Row) => ReactNode;
  look?: "number" | "buttons";
}

interface Props<Row> {
  label: string;
  /** Said in place of a table with no rows. */
  empty?: string;
  rows: Row[];
  id: (row: Row) => string | number;
  columns: Column<Row>[];
}

/** On a phone each row becomes a block, whose cells repeat their column's head. */
export function Table<Row>({ label, empty, rows, id, columns }: Props<Row>) {
  if (rows.length === 0) return <p className="card nothing">{empty}</p>;
  return (
    <div className="card table">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ head, look }) => (
              <th key={head} scope="col" className={look}>
                <span className={look === "buttons" ? "visually-hidden" : undefined}>{head}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={id(row)}>
              {columns.map(({ head, look, cell }) => (
                <td key={head} className={look} data-head={head}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
