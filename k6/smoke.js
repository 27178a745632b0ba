// A few whole journeys at once. It judges results, not speed, so it suits an unoptimised build.
import { Counter } from 'k6/metrics';

import { buy, exportPdf, signUp, writeResume } from './journey.js';

const JOURNEYS = 12;
const completed = new Counter('journeys_completed');

export const options = {
  scenarios: {
    smoke: { executor: 'shared-iterations', vus: 3, iterations: JOURNEYS, maxDuration: '10m' },
  },
  thresholds: {
    checks: ['rate==1'],
    http_req_failed: ['rate==0'],
    // An exception ends a journey without failing a check, so the ones that reach the end are counted.
    journeys_completed: [`count==${JOURNEYS}`],
  },
};

export default function journey() {
  const token = signUp();
  const resumeId = writeResume(token, __ITER % 2 === 0 ? 'en' : 'zh');
  buy(token, 'pro-month');
  exportPdf(token, resumeId);
  completed.add(1);
}
