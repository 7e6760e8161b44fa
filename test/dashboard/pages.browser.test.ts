// With SCREENSHOTS=<folder>, the walk also saves a picture of each page.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildDemoTeam } from '../../scripts/demo/team.ts';
import { addWeeks, weekAt } from '../../src/core/time/time.ts';
import { serve } from '../serve/served.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { DESKTOP, moveTo, PHONE, seriousFindings, tooWide, withBrowser } from './browser.ts';
import { withWaitingChange } from './waiting-change.ts';

const open = withBrowser();
/** A theme changes only colours, so the second one needs only axe's rules about them. */
const RULES = { light: undefined, dark: ['color-contrast', 'link-in-text-block'] };

/** Each page is a path, and words that are there only once its data has come, and not on the page before it. */
async function walk(box: Sandbox, pages: Record<string, [path: string, words: string | RegExp]>) {
  const { page, errors } = await open(`${(await serve(box)).origin}/agents`);
  const backgrounds = new Set<string>();
  for (const [device, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    await page.setViewportSize(viewport);
    for (const [name, [path, words]] of Object.entries(pages)) {
      await moveTo(page, path);
      await page.getByText(words).first().waitFor();
      await page.locator('[aria-label=Loading], [aria-busy=true]').first().waitFor({ state: 'detached' });
      for (const colorScheme of ['light', 'dark'] as const) {
        const view = `${name}-${device}-${colorScheme}`;
        await page.emulateMedia({ colorScheme });
        backgrounds.add(await page.evaluate('getComputedStyle(document.body).backgroundColor'));
        if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${view}.png`) });
        expect.soft(await seriousFindings(page, RULES[colorScheme]), view).toEqual([]);
      }
      expect.soft(await tooWide(page), `${name}-${device}`).toEqual([]);
    }
  }
  expect(backgrounds.size).toBe(2);
  expect(errors).toEqual([]);
}

test('every page shows in both themes and widths, with no error, serious finding or sideways scroll', async () => {
  const box = await sandbox({ folderName: 'larder' });
  await buildDemoTeam({ dir: box.dir, env: box.env });
  const [file] = (await box.aweek.deliverables.list({ agent: 'writer' })).deliverables;
  const { task, runs } = await box.aweek.tasks.show({ id: file.taskId });
  await walk(box, {
    team: ['/agents', 'aweek answer'],
    calendar: [`/calendar?week=${task.week}`, /^Sun$/],
    task: [`/calendar?task=${task.id}&of=writer`, file.name],
    activity: ['/activity', 'Show older'],
    run: [`/agents/writer/runs/${runs[0].id}`, 'What aweek told the agent'],
    deliverables: ['/deliverables', 'researcher ·'],
    file: [`/deliverables?file=${file.path}&of=writer`, file.file],
    usage: ['/usage', '≈'],
    search: ['/search?query=newsletter', 'Best matches'],
    settings: ['/settings', 'Slack is off'],
    'agent-calendar': [
      `/agents/writer/calendar?week=${addWeeks(weekAt(box.now(), 'Europe/Berlin').key, 1)}`,
      'Forecast for',
    ],
    'agent-activity': ['/agents/writer/activity', 'tokens ·'],
    'agent-deliverables': ['/agents/writer/deliverables', 'writer ·'],
    'agent-reviews': [`/agents/writer/reviews?week=${task.week}`, 'verified by a check'],
    'agent-memory': ['/agents/writer/memory', 'The house style'],
    'agent-strategy': ['/agents/writer/strategy', 'Long-term goals'],
    'agent-profile': ['/agents/writer/profile', 'You are the writer'],
  });
});

test('so do the list of results and a result with a diff', async () => {
  const { box, id, added } = await withWaitingChange();
  await walk(box, {
    results: ['/results', 'Results that you accept or discard appear here'],
    result: [`/results/${id}`, added],
  });
});
