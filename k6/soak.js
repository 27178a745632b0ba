// The mix at one rate for 20 minutes, to show whether memory or latency creeps up.
import { arrivals } from './lib/arrivals.js';
import { mixed, seedMix } from './lib/mix.js';

const load = arrivals({ rate: 50, shares: Array(10).fill(1), seconds: 120 });

export const options = load.options;
export const setup = () => seedMix(load.users);
export default load.measured(mixed);
