// A day's traffic in small: most people look or type, and a few pay.
import { ownAccount, seed, signIn } from './accounts.js';
import { createResume, edit, exportPdf, shareResume, visit } from './resumes.js';
import { browse, buy } from './shop.js';

const LINKS = 5;

function editAndExport(account) {
  edit(account);
  exportPdf(account);
}

const PERCENTAGES = [
  [45, browse],
  [25, edit],
  [20, (_, links) => visit(links)],
  [4, (account) => buy(account, 'exports-10')],
  [3, editAndExport],
  [3, signIn],
];
const DECK = PERCENTAGES.flatMap(([cards, operate]) => Array(cards).fill(operate));

/** Members with a resume each. */
export function seedWriters(count) {
  return seed(count, (account) => {
    buy(account, 'pro-year');
    return { resumeId: createResume(account) };
  });
}

export function seedMix(count) {
  const accounts = seedWriters(count);
  return { accounts, links: accounts.slice(0, LINKS).map(shareResume) };
}

export function mixed({ accounts, links }) {
  DECK[Math.floor(Math.random() * DECK.length)](ownAccount(accounts), links);
}
