// Load as a rate of arrivals, which a slow server cannot slow down. It rises in steps, so that one
// run gives latency against load. RATE is the top step's operations a second; STEP_SECONDS is each step's length.
import exec from 'k6/execution';
import { Counter, Gauge, Rate, Trend } from 'k6/metrics';

import { Refused, beginOperation } from './api.js';

const RISING = [0.25, 0.5, 0.75, 1];

const offered = new Gauge('offered_rate');
const beganAt = new Gauge('began_at');
const stepLength = new Gauge('step_seconds');
const completed = new Counter('operations');
const time = new Trend('operation_time', true);
const broken = new Rate('operations_broken');

/** Gives k6's `options`, and `measured`, which wraps the function that does one operation. */
export function arrivals({ rate, shares = RISING, seconds = 15, users = 100, mayRefuse = false, thresholds = {} }) {
  const rates = shares.map((share) => share * Number(__ENV.RATE ?? rate));
  const stepSeconds = Number(__ENV.STEP_SECONDS ?? seconds);
  const stages = rates.flatMap((each) =>
    [0, stepSeconds].map((length) => ({ target: Math.round(60 * each), duration: `${length}s` })),
  );
  // A threshold, even an empty one, is what puts a tagged metric in the summary.
  const byStep = rates.flatMap((_, step) =>
    [offered, completed, time].map(({ name }) => [`${name}{step:${step}}`, name === 'operations' ? ['count>0'] : []]),
  );
  const options = {
    scenarios: { load: { executor: 'ramping-arrival-rate', timeUnit: '1m', stages, preAllocatedVUs: users, maxVUs: users } },
    setupTimeout: '15m',
    batchPerHost: 20,
    systemTags: ['name', 'check'],
    summaryTrendStats: ['med', 'p(95)', 'p(99)', 'max'],
    thresholds: {
      checks: ['rate==1'],
      operations_broken: ['rate==0'],
      ...(mayRefuse ? {} : { refusals: ['count==0'], dropped_iterations: ['count==0'] }),
      ...Object.fromEntries(byStep),
      ...thresholds,
    },
  };

  const measured = (operate) => (seeded) => {
    const began = Date.now();
    const step = Math.min(Math.floor((began - exec.scenario.startTime) / 1000 / stepSeconds), rates.length - 1);
    const tags = { step: String(step) };
    offered.add(rates[step], tags);
    beganAt.add(exec.scenario.startTime);
    stepLength.add(stepSeconds);
    try {
      beginOperation();
      operate(seeded);
      completed.add(1, tags);
      time.add(Date.now() - began, tags);
      broken.add(false);
    } catch (error) {
      if (error instanceof Refused) return;
      broken.add(true);
      throw error;
    }
  };
  return { options, measured, users, total: rates.reduce((sum, each) => sum + each * stepSeconds, 0) };
}
