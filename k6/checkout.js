// Whole purchases: token, order, payment, notification and grant.
import { ownAccount, seed } from './lib/accounts.js';
import { arrivals } from './lib/arrivals.js';
import { buy } from './lib/shop.js';

const load = arrivals({ rate: 60 });

export const options = load.options;
export const setup = () => seed(load.users);
export default load.measured((accounts) => buy(ownAccount(accounts), 'exports-10'));
