import { chromium } from 'playwright-core';

/**
 * Runs `work` on a page that can reach loopback alone.
 * @param {{ site?: string, locale?: string }} options
 * @param {(page: import('playwright-core').Page) => Promise<void>} work
 */
export async function withPage({ site, locale }, work) {
  const args = ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: [...args, '--no-proxy-server'] });
  try {
    await work(await browser.newPage({ baseURL: site, locale }));
  } finally {
    await browser.close();
  }
}
