// A crowd rushes one limited offer after another. Each must sell exactly its stock.
// Making offers takes an operator: set OPERATOR_PHONE and OPERATOR_PASSWORD.
import { fail } from 'k6';
import exec from 'k6/execution';
import { Counter } from 'k6/metrics';

import { seed, signIn } from './lib/accounts.js';
import { call, must } from './lib/api.js';
import { arrivals } from './lib/arrivals.js';
import { orderToken, pay } from './lib/shop.js';

const STOCK = 10;
const operator = { phone: __ENV.OPERATOR_PHONE, password: __ENV.OPERATOR_PASSWORD };
const won = new Counter('offers_won');

const load = arrivals({ rate: 120 });
const offers = Math.max(1, Math.floor(load.total / load.users));
load.options.thresholds.offers_won = [`count==${offers * STOCK}`];

function save(skus, onSale) {
  const token = signIn(operator);
  const terms = { kind: 'exports', grants: { days: 0, exports: 3 }, prices: [{ amount: 100, currency: 'CNY' }] };
  const body = { ...terms, stock: STOCK, on_sale: onSale, reason: 'a load test' };
  for (const sku of skus) {
    call('PUT', `/api/v1/admin/products/${sku}`, { status: 204, token, body, route: '/api/v1/admin/products/{sku}' });
  }
}

export const options = load.options;

export function setup() {
  if (!operator.phone || !operator.password) fail('set OPERATOR_PHONE and OPERATOR_PASSWORD');
  const skus = Array.from({ length: offers }, (_, number) => `rush-${Date.now()}-${number}`);
  save(skus, true);
  return { skus, accounts: seed(load.users) };
}

export default load.measured(({ skus, accounts }) => {
  const turn = exec.scenario.iterationInTest;
  const [account, sku] = [accounts[turn % load.users], skus[Math.min(Math.floor(turn / load.users), offers - 1)]];
  const request = { status: [201, 409], token: account.token, key: orderToken(account), body: { sku } };
  const answer = call('POST', '/api/v1/orders', request);
  if (answer.status === 409) {
    must('a refusal says why', /sold-out|offer-already-taken/.test(answer.json('type')));
    return;
  }
  won.add(1);
  pay(account, answer.json('order_no'));
});

export const teardown = ({ skus }) => save(skus, false);
