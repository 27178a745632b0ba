import { closestCenter, DndContext, PointerSensor, useSensor, useSensors } from "@dnd-kit/core";
import { SortableContext, useSortable, verticalListSortingStrategy } from "@dnd-kit/sortable";
import { GripVertical } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

const POINTER = { activationConstraint: { distance: 4 } };
// The arrow buttons serve the keyboard and screen readers, so dragging announces nothing.
const SILENT = { container: document.createElement("div") };

interface ListProps {
  ids: string[];
  onMove: (from: number, to: number) => void;
  children: ReactNode;
}

export function SortableList({ ids, onMove, children }: ListProps) {
  return (
    <DndContext
      sensors={useSensors(useSensor(PointerSensor, POINTER))}
      collisionDetection={closestCenter}
      accessibility={SILENT}
      onDragEnd={({ active, over }) => {
        if (over && over.id !== active.id)
          onMove(ids.indexOf(String(active.id)), ids.indexOf(String(over.id)));
      }}
    >
      <SortableContext items={ids} strategy={verticalListSortingStrategy}>
        {children}
      </SortableContext>
    </DndContext>
  );
}

interface RowProps {
  id: string;
  className: string;
  hidden: boolean;
  children: (grip: ReactNode) => ReactNode;
}

export function SortableRow({ id, className, hidden, children }: RowProps) {
  const { t } = useTranslation();
  const { setNodeRef, listeners, transform, transition, isDragging } = useSortable({ id });
  return (
    <div
      ref={setNodeRef}
      className={className}
      data-field={id}
      data-hidden={hidden || undefined}
      data-dragging={isDragging || undefined}
      style={{ transform: transform ? `translateY(${transform.y}px)` : undefined, transition }}
    >
      {children(
        <span className="icon-button grip" title={t("studio.drag")} aria-hidden {...listeners}>
          <GripVertical />
        </span>,
      )}
    </div>
  );
}
