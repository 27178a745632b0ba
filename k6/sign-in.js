// One arrival in five signs up, and the others sign in.
import { ownAccount, seed, signIn, signUp } from './lib/accounts.js';
import { call } from './lib/api.js';
import { arrivals } from './lib/arrivals.js';

const load = arrivals({ rate: 30, users: 60 });

export const options = load.options;
export const setup = () => seed(load.users);
export default load.measured((accounts) => {
  const token = Math.random() < 0.2 ? signUp().token : signIn(ownAccount(accounts));
  call('GET', '/api/v1/me', { token });
});
