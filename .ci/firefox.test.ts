import { expect, test } from 'vitest';
import { buildDemoTeam } from '../scripts/demo/team.ts';
import { DESKTOP, moveTo, PHONE, seriousFindings, tooWide } from '../test/dashboard/browser.ts';
import { withWaitingChange } from '../test/dashboard/waiting-change.ts';
import { serve } from '../test/serve/served.ts';
import { sandbox } from '../test/support/sandbox.ts';
import { KEYS, openFirefox } from './firefox.ts';

test('in Firefox the token is asked for, the pages show at both widths, a sheet closes and changes arrive', async () => {
  const box = await sandbox();
  await buildDemoTeam({ dir: box.dir, env: box.env });
  const [file] = (await box.aweek.deliverables.list({ agent: 'writer' })).deliverables;
  const { task, runs } = await box.aweek.tasks.show({ id: file.taskId });
  const token = 'a+token+of+some+length';
  const { origin } = await serve(box, [], { AWEEK_SERVE_TOKEN: token });
  const tab = await openFirefox(box.home);
  const shows = (words: string) => tab.until(`document.body.innerText.includes(${JSON.stringify(words)})`);
  const focusOn = (selector: string) =>
    tab.until(`document.querySelector('${selector}').focus(), document.activeElement.matches('${selector}')`);

  await tab.goto(origin);
  await focusOn('input[name=token]');
  await tab.type(token + KEYS.enter);
  await shows('aweek answer');

  // Each page, and words that are there only once its data has come, and not on the page before it.
  const pages = {
    [`/calendar?week=${task.week}`]: 'Sun',
    '/activity': 'Show older',
    [`/agents/writer/runs/${runs[0].id}`]: 'What aweek told the agent',
    '/usage': '≈',
    '/search?query=newsletter': 'Best matches',
    '/settings': 'Slack is off',
    '/agents': 'aweek answer',
  };
  for (const viewport of [DESKTOP, PHONE]) {
    await tab.resize(viewport);
    for (const [path, words] of Object.entries(pages)) {
      await moveTo(tab, path);
      await shows(words);
      await tab.until("!document.querySelector('[aria-label=Loading], [aria-busy=true]')");
      expect.soft([await seriousFindings(tab), await tooWide(tab)], `${path} at ${viewport.width}`).toEqual([[], []]);
    }
  }

  await box.hire('latecomer');
  await shows('The latecomer');

  await focusOn('main a[href*="file="]');
  await tab.type(KEYS.enter);
  await tab.until("document.activeElement.matches('[role=dialog]')");
  await tab.type(KEYS.escape);
  await tab.until("!document.querySelector('[role=dialog]') && location.search === ''");

  const change = await withWaitingChange();
  await tab.goto(`${(await serve(change.box)).origin}/results/${change.id}`);
  await shows(change.added);
  expect([await seriousFindings(tab), await tooWide(tab)]).toEqual([[], []]);
  expect(tab.errors).toEqual([]);
});
