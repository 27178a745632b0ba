// What one person does, from signing up to holding a PDF. Each scenario is built from these steps.
import { check, fail, sleep } from 'k6';
import { randomBytes } from 'k6/crypto';
import { b64encode } from 'k6/encoding';
import http from 'k6/http';

const site = __ENV.BASE_URL || fail('set BASE_URL to the address of `vitae up --sandbox`');
const WAIT_LIMIT_SECONDS = 60;

const randomKey = () => b64encode(randomBytes(18), 'rawurl');

/** Makes one request and checks its status. `route` groups the timings of paths that hold an id. */
function call(method, path, { status = 200, body, token, key, route = path, binary = false } = {}) {
  const headers = { 'Content-Type': 'application/json' };
  if (token) headers.Authorization = `Bearer ${token}`;
  if (key) headers['Idempotency-Key'] = key;
  const name = `${method} ${route}`;
  const answer = http.request(method, site + path, body && JSON.stringify(body), {
    headers,
    tags: { name },
    responseType: binary ? 'binary' : 'text',
  });
  must(`${name} is ${status}`, answer.status === status, `${answer.status} ${answer.body}`);
  return answer;
}

/** A step that fails ends the journey, since the later ones build on it. */
function must(claim, holds, instead = '') {
  if (!check(holds, { [claim]: Boolean })) fail(`untrue: ${claim}. ${instead}`);
}

function eventually(claim, read) {
  const deadline = Date.now() + WAIT_LIMIT_SECONDS * 1000;
  let value = read();
  while (!value && Date.now() < deadline) {
    sleep(0.1);
    value = read();
  }
  must(claim, value);
  return value;
}

const exportsLeft = (token) => call('GET', '/api/v1/entitlements', { token }).json('exports_left');

/** Registers, signs in, and returns the access token. */
export function signUp() {
  const phone = `+86137${String(Math.floor(Math.random() * 1e8)).padStart(8, '0')}`;
  const password = randomKey();
  call('POST', '/api/v1/auth/sms-codes', { status: 202, body: { phone, purpose: 'register' } });
  const inbox = `/sandbox/sms?phone=${encodeURIComponent(phone)}`;
  const code = eventually('the SMS arrives', () =>
    call('GET', inbox, { route: '/sandbox/sms' }).json('items.0.code'),
  );
  call('POST', '/api/v1/auth/register', { status: 201, body: { phone, code, password } });
  const token = call('POST', '/api/v1/auth/login', { body: { phone, password } }).json('access_token');
  eventually('the free exports arrive', () => exportsLeft(token) > 0);
  return token;
}

/** Creates a resume from the example, previews it, and returns its id. */
export function writeResume(token, language) {
  const body = { language, example: true };
  const resume = call('POST', '/api/v1/resumes', { status: 201, token, key: randomKey(), body }).json();
  const preview = call('POST', '/api/v1/resumes/preview', {
    token,
    body: { document: resume.document, known_pages: [] },
  });
  must('the preview has a page', preview.json('pages').length > 0);
  return resume.id;
}

/** Orders, pays in the sandbox, and waits for the grant. */
export function buy(token, sku) {
  const product = call('GET', '/api/v1/products').json('items').find((item) => item.sku === sku);
  const expected = exportsLeft(token) + product.grants.exports;

  const key = call('POST', '/api/v1/order-tokens', { status: 201, token }).json('token');
  const orderNo = call('POST', '/api/v1/orders', { status: 201, token, key, body: { sku } }).json('order_no');
  const paymentNo = call('POST', `/api/v1/orders/${orderNo}/payments`, {
    status: 201,
    token,
    body: { method: 'wechat' },
    route: '/api/v1/orders/{order_no}/payments',
  }).json('payment_no');
  call('POST', `/sandbox/payments/${paymentNo}/pay`, { body: {}, route: '/sandbox/payments/{payment_no}/pay' });

  const order = () => call('GET', `/api/v1/orders/${orderNo}`, { token, route: '/api/v1/orders/{order_no}' });
  eventually('the order is paid', () => order().json('status') === 'paid');
  eventually('the purchase is granted', () => exportsLeft(token) === expected);
}

export function exportPdf(token, resumeId) {
  const before = exportsLeft(token);
  const file = call('POST', `/api/v1/resumes/${resumeId}/exports`, {
    token,
    key: randomKey(),
    body: { format: 'pdf' },
    route: '/api/v1/resumes/{id}/exports',
    binary: true,
  });
  must('the file is a PDF', String.fromCharCode(...new Uint8Array(file.body, 0, 5)) === '%PDF-');
  must('the export costs one', exportsLeft(token) === before - 1);
}
