// The mix jumps to more than the machine can do, and falls back. Work may be refused, but none may
// go wrong, and the last step must be as quick as if nothing had happened.
import { arrivals } from './lib/arrivals.js';
import { mixed, seedMix } from './lib/mix.js';

const load = arrivals({
  rate: 600,
  shares: [0.05, 1, 0.05, 0.05],
  users: 300,
  mayRefuse: true,
  thresholds: { 'operation_time{step:3}': ['p(95)<500'] },
});

export const options = load.options;
export const setup = () => seedMix(load.users);
export default load.measured(mixed);
