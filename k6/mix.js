// Browsing, editing, sharing, buying and signing in together, as on a real site.
import { arrivals } from './lib/arrivals.js';
import { mixed, seedMix } from './lib/mix.js';

const load = arrivals({ rate: 80 });

export const options = load.options;
export const setup = () => seedMix(load.users);
export default load.measured(mixed);
