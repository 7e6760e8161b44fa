// Finds the browser. Run as a program, after `npm test`, it says what a machine without one has left out.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const ON_A_MAC = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));

export const chromiumPath = (process.env.CHROMIUM ? [process.env.CHROMIUM] : [...onPath, ON_A_MAC]).find(existsSync);
export const BROWSER_TESTS = 'test/dashboard/*.browser.test.ts';

if (process.argv[1] === fileURLToPath(import.meta.url) && !chromiumPath) {
  const rule = '!'.repeat(80);
  console.error(`
${rule}
NO BROWSER WAS FOUND, SO THE DASHBOARD WAS NOT TESTED IN ONE.
Left out: ${BROWSER_TESTS}. They walk every page, follow a live run,
restart the server and show that hostile markdown does nothing.
Get one with \`sudo apt-get install chromium\` or \`brew install --cask google-chrome\`,
or set CHROMIUM to the path of one.
${rule}`);
  if (process.env.CI === 'true') process.exitCode = 1;
}
