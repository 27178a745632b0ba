// People edit, preview and save. One edit in five is then exported as a PDF.
import { ownAccount } from './lib/accounts.js';
import { arrivals } from './lib/arrivals.js';
import { seedWriters } from './lib/mix.js';
import { edit, exportPdf } from './lib/resumes.js';

const load = arrivals({ rate: 30, users: 60 });

export const options = load.options;
export const setup = () => seedWriters(load.users);
export default load.measured((accounts) => {
  const account = ownAccount(accounts);
  edit(account);
  if (Math.random() < 0.2) exportPdf(account);
});
