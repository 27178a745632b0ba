// Each order is sent ten times at once, and so is its notification. It must be bought once.
import { ownAccount, seed } from './lib/accounts.js';
import { callAtOnce, eventually, must } from './lib/api.js';
import { arrivals } from './lib/arrivals.js';
import { exportsLeft, orderToken, pay } from './lib/shop.js';

const COPIES = 10;
const load = arrivals({ rate: 25 });

export const options = load.options;
export const setup = () => seed(load.users, (account) => ({ exports: exportsLeft(account) }));
export default load.measured((accounts) => {
  const account = ownAccount(accounts);
  const request = { token: account.token, key: orderToken(account), body: { sku: 'exports-10' } };
  const answers = callAtOnce(COPIES, 'POST', '/api/v1/orders', request);
  must('each copy gets the one order', answers.every(({ status, body }) => status === 201 && body === answers[0].body));
  must('all but one are replays', answers.filter(({ headers }) => headers['Idempotent-Replayed']).length === COPIES - 1);

  const paid = pay(account, answers[0].json('order_no'), COPIES);
  must('each notification is acknowledged', paid.json('acknowledged') === COPIES);
  // Counted since the start, so a grant that is doubled late fails the next round.
  account.exports += 10;
  eventually('it is granted once', () => exportsLeft(account) === account.exports);
});
