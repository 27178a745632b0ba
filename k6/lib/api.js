// Requests and claims. Whatever fails here ends the iteration, since later steps build on it.
import { check, fail, sleep } from 'k6';
import { randomBytes } from 'k6/crypto';
import { b64encode } from 'k6/encoding';
import http from 'k6/http';
import { Counter } from 'k6/metrics';

const site = __ENV.BASE_URL || fail('set BASE_URL to the address of `vitae up --sandbox`');
const WAIT_LIMIT_SECONDS = 60;
const SHED = /\/(overloaded|renderer-busy)$/;

const refusals = new Counter('refusals');

export const randomKey = () => b64encode(randomBytes(18), 'rawurl');

/** Thrown when the server turns an operation away before any of it is done. */
export class Refused extends Error {}

let mayGiveUp = false;

/** Makes the next request one that is not tried again if it is turned away. */
export function beginOperation() {
  mayGiveUp = true;
}

/** `route` groups the timings of paths that hold an id. */
function describe(method, path, { body, token, key, etag, route = path, binary = false }) {
  const headers = { 'Content-Type': 'application/json' };
  if (token) headers.Authorization = `Bearer ${token}`;
  if (key) headers['Idempotency-Key'] = key;
  if (etag) headers['If-Match'] = etag;
  const params = { headers, tags: { name: `${method} ${route}` }, responseType: binary ? 'binary' : 'text' };
  return { method, url: site + path, body: body && JSON.stringify(body), params };
}

const textOf = ({ body }) => (body instanceof ArrayBuffer ? String.fromCharCode(...new Uint8Array(body)) : body);
const isShed = (answer) => answer.status === 503 && SHED.test(JSON.parse(textOf(answer)).type);

/** Makes one request, and checks that its status is `options.status` or among it. */
export function call(method, path, options = {}) {
  const { url, body, params } = describe(method, path, options);
  const statuses = [options.status ?? 200].flat();
  const isFirst = mayGiveUp;
  mayGiveUp = false;
  for (let waited = 0; ; ) {
    const answer = http.request(method, url, body, params);
    if (!isShed(answer) || waited >= WAIT_LIMIT_SECONDS) {
      must(`${params.tags.name} is ${statuses}`, statuses.includes(answer.status), () => `${answer.status} ${answer.body}`);
      return answer;
    }
    refusals.add(1);
    if (isFirst) throw new Refused();
    const pause = Number(answer.headers['Retry-After']);
    sleep(pause);
    waited += pause;
  }
}

/** Sends the same request so many times at once. */
export const callAtOnce = (times, method, path, options) =>
  http.batch(Array(times).fill(describe(method, path, options)));

export function must(claim, holds, instead = () => '') {
  if (!check(holds, { [claim]: Boolean })) fail(`untrue: ${claim}. ${instead()}`);
}

export function eventually(claim, read) {
  const deadline = Date.now() + WAIT_LIMIT_SECONDS * 1000;
  let value;
  for (let pause = 0.02; !value && Date.now() < deadline; pause = Math.min(2 * pause, 0.5)) {
    sleep(pause);
    value = read();
  }
  must(claim, value);
  return value;
}
