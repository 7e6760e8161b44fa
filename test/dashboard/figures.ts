// What the tests of Team, the calendar and Usage share: a project on a known day, and ways to read a page.
import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import { serve } from '../serve/served.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { aweekTool, report, type Script } from '../support/scripted-model.ts';
import type { withBrowser } from './browser.ts';

/** 10:00 in Berlin, in 2026-W52 and in 2026-W53. */
export const FRIDAY = '2026-12-25T09:00:00Z';
export const MONDAY = '2026-12-28T09:00:00Z';
export const TOKENS_A_RUN = 20_000;

/** A run ends as its prompt says, and costs `TOKENS_A_RUN`. */
export const asPrompted: Script = ({ prompt, prompts, step }) => {
  const usage = { input: step === 0 ? TOKENS_A_RUN : 0 };
  if (step > 0 || prompt.includes('Say nothing')) return { text: 'Done.', usage };
  if (prompts.length === 1 && prompt.includes('Ask me'))
    return { calls: [aweekTool('ask_owner', { question: 'Which tone?' })], usage };
  return {
    calls: [
      prompts.length === 1 && prompt.includes('Give up') ? report('failed', 'No source.') : report('done', 'Written.'),
    ],
    usage,
  };
};

/** The Team page in a browser whose clock agrees with the project's. */
export async function openOn(open: ReturnType<typeof withBrowser>, box: Sandbox) {
  const { origin } = await serve(box);
  const { page, errors } = await open('about:blank');
  await page.clock.setSystemTime(box.now());
  await page.goto(`${origin}/agents`);
  await page.getByRole('heading', { name: 'Team', exact: true }).waitFor();
  return { page, errors };
}

export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const figure = (page: Page, label: string) =>
  page.locator('dl > div', { has: page.getByText(label, { exact: true }) });
export const rowOf = (list: Locator, words: string) => list.getByRole('listitem').filter({ hasText: words });

/** Waits until the element's visible text, on one line, matches. */
export async function expectText(element: Locator, words: string | RegExp): Promise<void> {
  const text = async () => (await element.allInnerTexts()).join(' ').replace(/\s+/g, ' ');
  await expect.poll(text, { timeout: 60_000 }).toMatch(words);
}
