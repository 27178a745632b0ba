// Visitors open share links: one that is hot, some that are not, and some that never existed.
import { seed } from './lib/accounts.js';
import { arrivals } from './lib/arrivals.js';
import { shareResume, visit } from './lib/resumes.js';

const LINKS = 20;
const load = arrivals({ rate: 200 });

export const options = load.options;
export const setup = () => seed(LINKS).map(shareResume);
export default load.measured(visit);
