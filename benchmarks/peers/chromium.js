// node chromium.js RESUME COUNT: prints the milliseconds that a warm Chromium takes for each PDF.
import { readFileSync } from 'node:fs';

import { render } from 'jsonresume-theme-even';

import { withPage } from './browser.js';

const [file, count] = process.argv.slice(2);
const resume = JSON.parse(readFileSync(file, 'utf8'));
// The theme links to web fonts. Waiting for them to fail would be unfair to it.
const REMOTE_LINK = /<link[^>]*href="https:[^>]*>/g;

await withPage({}, async (page) => {
  const times = [];
  for (let round = 0; round < Number(count); round++) {
    resume.basics.label = `Engineer ${round}`;
    const began = performance.now();
    await page.setContent(render(resume).replace(REMOTE_LINK, ''));
    await page.pdf({ format: 'A4' });
    times.push(performance.now() - began);
  }
  console.log(JSON.stringify(times));
});
