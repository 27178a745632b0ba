import type { CSSProperties } from "react";
import { useTranslation } from "react-i18next";

import type { Run } from "./experiments";

const SERVICES = ["user", "wallet", "order", "payment", "entitlement"];

/** Time runs down, and each service that wrote something has a lane. */
export function Lanes({ run: { steps, records } }: { run: Run }) {
  const { t, i18n } = useTranslation();
  const lanes = SERVICES.filter((service) => records.some((record) => record.service === service));
  const events = [...steps, ...records].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const began = Date.parse(events[0]?.at ?? "");
  const seconds = new Intl.NumberFormat(i18n.language, { minimumFractionDigits: 3 });
  return (
    <ol
      className="lanes"
      aria-label={t("tour.timeline")}
      style={{ "--lanes": lanes.length || 1 } as CSSProperties}
    >
      <li className="lane-names" aria-hidden>
        <span>{t("tour.seconds")}</span>
        {lanes.map((service) => (
          <b key={service}>{service}</b>
        ))}
      </li>
      {events.map((event, index) => (
        <li key={index}>
          <time dateTime={event.at}>{seconds.format((Date.parse(event.at) - began) / 1000)}</time>
          {"service" in event ? (
            <div className="record" style={{ "--lane": lanes.indexOf(event.service) + 2 } as CSSProperties}>
              <b>{event.service} </b>
              <code>
                {event.change} {event.table}
              </code>{" "}
              <small>{event.detail}</small>
            </div>
          ) : (
            <p>{t(`tour.steps.${event.name}`)}</p>
          )}
        </li>
      ))}
    </ol>
  );
}
