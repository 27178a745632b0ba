import { skipToken, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { ErrorNotice, Notice } from "../ui/Notice";
import { type ExperimentName, FILES } from "./experiments";
import { Lanes } from "./Lanes";

const POLL_MS = 400;
/** A value longer than this is a hash or a ciphertext, and gets a line to itself. */
const SHORT_VALUE = 10;

export function Experiment({ name }: { name: ExperimentName }) {
  const { t } = useTranslation();
  const start = useAction(() => body(api.POST("/sandbox/experiments", { body: { experiment: name } })));
  const id = start.data?.id;
  const progress = useQuery({
    queryKey: ["experiment", id],
    queryFn: id ? () => body(api.GET("/sandbox/experiments/{id}", { params: { path: { id } } })) : skipToken,
    refetchInterval: ({ state }) => !state.data?.finished && !state.error && POLL_MS,
  });
  const run = progress.data ?? start.data;
  const error = start.error ?? progress.error;
  const running = start.isPending || (run?.finished === false && !error);
  return (
    <section className="experiment">
      <h2>{t(`tour.experiments.${name}.title`)}</h2>
      <p>{t(`tour.experiments.${name}.text`)}</p>
      <div className="experiment-start">
        <Button look="primary" busy={running} onClick={() => !running && start.run()}>
          {t(run && !running ? "tour.again" : "tour.run")}
        </Button>
        <span>
          {t("tour.read")} <code>{FILES[name]}</code>
        </span>
      </div>
      {error && <ErrorNotice error={error} />}
      {run?.failure && <Notice tone="error">{t("tour.failed", { cause: run.failure })}</Notice>}
      <dl className="findings" aria-live="polite">
        {run?.findings.map(({ name, value }) => (
          <div key={name} className={value.length > SHORT_VALUE ? "long" : undefined}>
            <dt>{t(`tour.findings.${name}`)}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {run && <Lanes run={run} />}
    </section>
  );
}
