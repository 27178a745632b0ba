// node first-page.js URL LOCALE: prints the bytes of JavaScript that are sent before the page's heading shows.
import { withPage } from './browser.js';

const [site, locale] = process.argv.slice(2);

await withPage({ site, locale }, async (page) => {
  /** @type {import('playwright-core').Request[]} */
  const scripts = [];
  page.on('request', (request) => request.url().endsWith('.js') && scripts.push(request));
  await page.goto('/', { waitUntil: 'commit' });
  await page.getByRole('heading', { level: 1 }).waitFor();
  const sizes = await Promise.all(scripts.map((request) => request.sizes()));
  if (sizes.length === 0) throw new Error('no script was fetched');
  console.log(`bytes: ${sizes.reduce((sum, size) => sum + size.responseBodySize, 0)}`);
});
