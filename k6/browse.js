// Visitors open the first page, with its prices and templates.
import { arrivals } from './lib/arrivals.js';
import { browse } from './lib/shop.js';

const load = arrivals({ rate: 400 });

export const options = load.options;
export default load.measured(browse);
