import { useState } from "react";
import { useTranslation } from "react-i18next";

interface Props {
  title: string;
  bars: { label: string; value: number }[];
  show: (value: number) => string;
}

/** The least of 2, 4, 6, 8 or 10 times a power of ten that covers `value`, so that its half is whole. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return 2 * power * Math.ceil(value / power / 2);
}

/** One bar a day. The drawing stretches; its labels are HTML, so they keep their size on a phone. */
export function BarChart({ title, bars, show }: Props) {
  const { t } = useTranslation();
  const [pointed, point] = useState<number>();
  const values = bars.map(({ value }) => value);
  const top = roundUp(Math.max(1, ...values));
  const bottom = -roundUp(Math.max(0, ...values.map((value) => -value)));
  const y = (value: number) => (100 * (top - value)) / (top - bottom);
  // A label needs a sixth of the height to itself.
  const ticks = [0, top, top / 2, bottom].filter(
    (tick, index, all) => !all.slice(0, index).some((other) => Math.abs(y(other) - y(tick)) < 16),
  );
  const detail = pointed === undefined ? undefined : bars[pointed];
  return (
    <figure className="card chart">
      <figcaption>
        <h2>{title}</h2>
        <small aria-hidden>{detail && `${detail.label} · ${show(detail.value)}`}</small>
      </figcaption>
      <div className="plot" aria-hidden>
        <div className="ticks">
          {ticks.map((tick) => (
            <span key={tick} style={{ top: `${y(tick)}%` }}>
              {show(tick || 0)}
            </span>
          ))}
        </div>
        <svg
          viewBox={`0 0 ${bars.length} 100`}
          preserveAspectRatio="none"
          onPointerLeave={() => point(undefined)}
        >
          {ticks.map((tick) => (
            <line key={tick} x2={bars.length} y1={y(tick)} y2={y(tick)} />
          ))}
          {bars.map(({ value }, x) => (
            <g key={x} onPointerEnter={() => point(x)}>
              <rect className="lane" x={x} width={1} height={100} />
              <rect
                className={value < 0 ? "loss" : "bar"}
                x={x + 0.15}
                width={0.7}
                y={y(Math.max(value, 0))}
                height={Math.abs(y(value) - y(0))}
              />
            </g>
          ))}
        </svg>
        <div className="span">
          <span>{bars[0]?.label}</span>
          <span>{bars.at(-1)?.label}</span>
        </div>
      </div>
      <div className="visually-hidden">
        <table aria-label={title}>
          <thead>
            <tr>
              <th scope="col">{t("console.overview.day")}</th>
              <th scope="col">{title}</th>
            </tr>
          </thead>
          <tbody>
            {bars.map(({ label, value }) => (
              <tr key={label}>
                <th scope="row">{label}</th>
                <td>{show(value)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </figure>
  );
}
