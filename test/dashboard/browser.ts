// A real Chromium that knows nothing of this machine's settings and can reach only loopback.
// With SCREENSHOTS=<folder>, each view that is checked under a name is also saved as a picture, light and dark.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { chromiumPath } from './chromium.mjs';

export const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 390, height: 844 };

/** For `expect.poll`. It catches a hang. */
export const PATIENTLY = { timeout: 60_000 };

export const browserEnv = (home: string) => ({ HOME: home, PATH: '/usr/bin:/bin', LANG: 'C.UTF-8' });

/** It can reach the one address and no other. */
export function launchChromium(home: string, { executablePath = chromiumPath, address = '127.0.0.1' } = {}) {
  return chromium.launch({
    executablePath,
    env: browserEnv(home),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--no-proxy-server',
      '--disable-gpu',
      `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${address}`,
    ],
  });
}

/** Starts one browser for the file. The function that it returns opens a page, with the list of its errors. */
export function withBrowser() {
  let browser: Browser;
  let home: string;
  beforeAll(async () => {
    home = mkdtempSync(join(tmpdir(), 'aweek-browser-'));
    browser = await launchChromium(home);
  });
  afterAll(async () => {
    await browser?.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  return async (url: string, options: BrowserContextOptions = {}) => {
    // Far from the project's zone, which alone may decide what the pages show.
    const usual = { viewport: DESKTOP, timezoneId: 'Pacific/Auckland', reducedMotion: 'reduce' } as const;
    const context = await browser.newContext({ ...usual, ...options });
    onTestFinished(() => context.close());
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.goto(url);
    return { page, errors };
  };
}

/** All that some helpers need, so that they also serve a tab in Firefox. */
type Scripted = Pick<Page, 'evaluate'>;

/** Goes to an address as a link would, which is much quicker than loading the app again. */
export async function moveTo(page: Scripted, path: string): Promise<void> {
  await page.evaluate((to) => {
    history.pushState({ key: String(Math.random()), idx: (history.state?.idx ?? 0) + 1 }, '', to);
    dispatchEvent(new PopStateEvent('popstate'));
  }, path);
}

/** What axe rates serious or critical, each as its rule and element. Unless told, it runs all its usual rules. */
export async function seriousFindings(page: Scripted, runOnly?: string[]): Promise<string[]> {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  const options = JSON.stringify({ runOnly, resultTypes: ['violations'], reporter: 'no-passes' });
  const violations = await page.evaluate<axe.Result[]>(`axe.run(${options}).then((found) => found.violations)`);
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** The parts of the page that scroll sideways. A table may, and so may whatever carries `data-wide`. */
export function tooWide(page: Scripted): Promise<string[]> {
  return page.evaluate(() =>
    [...document.querySelectorAll('html, main, section[tabindex]:not([aria-label=Table], [data-wide])')]
      .filter((each) => each.scrollWidth > each.clientWidth)
      .map((each) => each.ariaLabel ?? each.tagName),
  );
}

/** Waits for the page's data, and then expects no serious finding from axe and no sideways scroll. */
export async function expectSound(page: Page, view: string): Promise<void> {
  await page.locator('[aria-label=Loading], [aria-busy=true]').first().waitFor({ state: 'detached' });
  if (process.env.SCREENSHOTS) {
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${view}-${colorScheme}.png`) });
    }
  }
  expect.soft(await seriousFindings(page), view).toEqual([]);
  expect.soft(await tooWide(page), view).toEqual([]);
}

export type Device = 'desktop' | 'phone';

/** Takes the steps at a desktop's width and again at a phone's, and checks the view on which they end each time. */
export async function atBothWidths(page: Page, view: string, steps: (device: Device) => Promise<unknown>) {
  for (const device of ['desktop', 'phone'] as const) {
    await page.setViewportSize(device === 'desktop' ? DESKTOP : PHONE);
    await steps(device);
    await expectSound(page, `${view}-${device}`);
  }
}
