import { ArrowDown, ArrowUp, Eye, EyeOff, Trash2, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button, IconButton } from "../../ui/Button";
import { type Edit, member } from "./edit";
import { SortableList, SortableRow } from "./Sortable";

interface Row {
  id: string;
  hidden: boolean;
}

interface Props<T> {
  rows: T[];
  edit: Edit<T[]>;
  nameOf: (row: T) => string;
  className: string;
  children: (row: T, edit: Edit<T>, controls: ReactNode) => ReactNode;
}

/** A list whose rows can be moved, hidden and removed: sections, entries, highlights or profiles. */
export function Rows<T extends Row>({ rows, edit, nameOf, className, children }: Props<T>) {
  const { t } = useTranslation();
  const [removed, setRemoved] = useState<{ row: T; index: number }>();

  const move = (from: number, to: number) =>
    edit((list) => list.toSpliced(from, 1).toSpliced(to, 0, ...list.slice(from, from + 1)));

  const controls = (row: T, index: number, grip: ReactNode) => {
    const name = nameOf(row);
    const mover = (to: number) => ({
      // Not `disabled`, which would drop the keyboard's focus when the row reaches an end.
      "aria-disabled": !rows[to],
      onClick: () => rows[to] && move(index, to),
    });
    const toggle = () => member(edit, row.id)((old) => ({ ...old, hidden: !old.hidden }));
    const remove = () => {
      setRemoved({ row, index });
      edit((list) => list.filter(({ id }) => id !== row.id));
    };
    return (
      <span className="row-controls">
        {grip}
        <IconButton icon={ArrowUp} label={t("rows.up", { name })} {...mover(index - 1)} />
        <IconButton icon={ArrowDown} label={t("rows.down", { name })} {...mover(index + 1)} />
        <IconButton
          icon={row.hidden ? EyeOff : Eye}
          label={t(row.hidden ? "rows.show" : "rows.hide", { name })}
          onClick={toggle}
        />
        <IconButton icon={Trash2} label={t("rows.remove", { name })} onClick={remove} />
      </span>
    );
  };

  const elements = rows.map((row, index) => (
    <SortableRow key={row.id} id={row.id} className={className} hidden={row.hidden}>
      {(grip) => children(row, member(edit, row.id), controls(row, index, grip))}
    </SortableRow>
  ));
  const sortable = (content: ReactNode) => (
    <SortableList ids={rows.map(({ id }) => id)} onMove={move}>
      {content}
    </SortableList>
  );
  if (!removed || rows.some(({ id }) => id === removed.row.id)) return sortable(elements);

  const undo = () => {
    edit((list) => list.toSpliced(removed.index, 0, removed.row));
    setRemoved(undefined);
  };
  return sortable(
    elements.toSpliced(
      removed.index,
      0,
      <div key={`removed ${removed.row.id}`} className="removed" role="status">
        <span>{t("rows.removed", { name: nameOf(removed.row) })}</span>
        <Button autoFocus look="quiet" icon={Undo2} onClick={undo}>
          {t("rows.undo")}
        </Button>
      </div>,
    ),
  );
}
