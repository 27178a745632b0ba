// Signing up and in.
import exec from 'k6/execution';

import { call, eventually, randomKey } from './api.js';

/** An access token lasts 15 minutes. */
const RENEW_AFTER_MS = 10 * 60 * 1000;

export function signUp() {
  const phone = `+86137${String(Math.floor(Math.random() * 1e8)).padStart(8, '0')}`;
  const password = randomKey();
  call('POST', '/api/v1/auth/sms-codes', { status: 202, body: { phone, purpose: 'register' } });
  const inbox = `/sandbox/sms?phone=${encodeURIComponent(phone)}`;
  const code = eventually('the SMS arrives', () => call('GET', inbox, { route: '/sandbox/sms' }).json('items.0.code'));
  const made = call('POST', '/api/v1/auth/register', { status: 201, body: { phone, code, password } });
  return { phone, password, token: made.json('access_token'), signedInAt: Date.now() };
}

export const signIn = ({ phone, password }) =>
  call('POST', '/api/v1/auth/login', { body: { phone, password } }).json('access_token');

/** Makes so many accounts, each with whatever `furnish` gives it. */
export function seed(count, furnish = () => ({})) {
  return Array.from({ length: count }, (_, made) => {
    if (made % 20 === 0) console.info(`Seeding: ${made} of ${count} accounts`);
    const account = signUp();
    return { ...account, ...furnish(account) };
  });
}

let own;

/** This virtual user's account. No other uses it, so its balance and versions can be checked. */
export function ownAccount(accounts) {
  own ??= { ...accounts[exec.vu.idInTest - 1] };
  if (Date.now() - own.signedInAt > RENEW_AFTER_MS) Object.assign(own, { token: signIn(own), signedInAt: Date.now() });
  return own;
}
