import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { routeFor } from '../../src/heartbeat/routes.ts';
import { ownProgram } from '../../src/process/installation.ts';
import { readConfig } from '../../src/store/config.ts';
import { Project } from '../../src/store/project.ts';
import { saveAccount } from '../../src/store/records/accounts.ts';
import { readAgent } from '../../src/store/records/agents.ts';
import { sandbox } from '../support/sandbox.ts';
import { atBothWidths, moveTo, withBrowser } from './browser.ts';
import { asPrompted, expectText, figure, MONDAY, openOn, region, rowOf } from './figures.ts';

const open = withBrowser();

test('the first steps stay until a task has run, and their commands, as they are shown, run one', async () => {
  const box = await sandbox({ script: asPrompted, now: MONDAY });
  const { page, errors } = await openOn(open, box);
  const guide = region(page, 'First steps');
  async function follow(step: string): Promise<string> {
    const command = await rowOf(guide, step).locator('div > code').innerText();
    const script = `node=$0 program=$1; aweek() { "$node" "$program" "$@"; }; ${command} < /dev/null`;
    await promisify(execFile)('/bin/sh', ['-c', script, ...ownProgram('aweek')], { cwd: box.dir, env: box.env });
    return command;
  }
  const stepsDone = (count: number) =>
    expect.poll(() => guide.getByLabel('Done').count(), { timeout: 60_000 }).toBe(count);

  await atBothWidths(page, 'first-steps-empty', () => expectText(guide, 'Nobody works here yet'));
  await follow('Hire an agent');
  await stepsDone(1);
  await atBothWidths(page, 'first-steps', () => expectText(guide, 'Give researcher a task'));
  expect(await follow('a task for now')).toMatch(/^aweek plan add researcher /);
  await stepsDone(2);
  await follow('Approve the week');
  await stepsDone(3);
  await expectText(guide, 'aweek service install');
  await follow('Start a heartbeat');
  await guide.waitFor({ state: 'detached' });
  await expectText(figure(page, 'Done this week'), /week 1 of /);
  expect(errors).toEqual([]);
});

test('Team and Usage give the figures of the CLI, also after a top-up and at the team limit', async () => {
  const box = await sandbox({ script: asPrompted, now: MONDAY });
  await box.hire('scout', { weeklyTokenLimit: 24_000 });
  await box.hire('writer', { weeklyTokenLimit: 376_000 });
  await box.plan('scout', { prompt: 'Say nothing.' });
  const kept = await box.plan('writer', { title: 'Guide' });
  const dropped = await box.plan('writer', { title: 'Poem' });
  await box.tick();
  await box.aweek.results.accept({ id: kept, confirmed: true });
  await box.aweek.results.discard({ id: dropped, confirmed: true });
  await box.aweek.manage.configure({ agent: 'scout', sandbox: true, hosts: ['registry.example.org'], confirmed: true });
  const resetsAt = '2026-12-28T13:00:00Z';
  new Project(box.dir).transact((tx) => {
    const { account: key } = routeFor(tx, readConfig(tx), readAgent(tx, 'scout'));
    saveAccount(tx, { key, runner: 'claude', quota: [{ name: 'five_hour', utilization: 0.72, resetsAt }] });
  });
  const { total } = await box.aweek.usage.breakdown({ from: '2026-W53' });
  const dollars = `$${total.costUsd.toFixed(2)}`;
  expect([total.tokens, total.costUsd > 0.01]).toEqual([60_000, true]);

  const { page, errors } = await openOn(open, box);
  const agent = (slug: string) => rowOf(region(page, 'Agents'), slug);
  await atBothWidths(page, 'team', async () => {
    await expectText(agent('scout'), /1 of 1 done 1 unconfirmed.*20k of 24k tokens.*83% used/);
    await expectText(figure(page, 'Done this week'), '3 of 3 1 unconfirmed');
    await expectText(region(page, 'Content').getByRole('heading', { level: 2 }).first(), 'Needs you');
    await expectText(region(page, 'Sandbox'), 'scout Its commands reach registry.example.org writer Not sandboxed');
    await expectText(region(page, 'Subscription'), '5 hours 72%, resets: Today 14:00');
    await expectText(region(page, 'Backup'), /Last backup: Today 10:\d\d/);
    await region(page, 'Backup').scrollIntoViewIfNeeded();
  });

  await moveTo(page, '/usage');
  const review = (await box.aweek.reviews.weekly()).markdown;
  const [accepted] = /1 of 2 results accepted, 1 discarded\. An accepted result cost 40k tokens \(\S+\)/.exec(review);
  await atBothWidths(page, 'usage-accepted', async () => {
    await expectText(figure(page, 'This week so far'), "60k 15% of the agents' limits, 400k");
    await expectText(rowOf(region(page, 'Accepted work'), 'writer'), accepted);
    await region(page, 'Accepted work').scrollIntoViewIfNeeded();
  });
  await expectText(rowOf(region(page, 'By week'), 'This week'), 'This week 60k');
  await moveTo(page, '/agents/writer/reviews?find=poem');
  await atBothWidths(page, 'review', async () => {
    await expectText(region(page, 'Results'), accepted);
    await expectText(page.locator('mark'), /^Poem$/);
  });
  await moveTo(page, '/usage');
  await page.getByRole('button', { name: 'Dollars' }).click();
  await page.reload();
  await expectText(figure(page, 'This week so far'), dollars);

  for (const slug of ['scout', 'writer']) await box.aweek.manage.topUp({ agent: slug, confirmed: true });
  await atBothWidths(page, 'usage-topped-up', async () => {
    await moveTo(page, '/agents');
    await expectText(agent('scout'), /0 of 24k tokens \$0.00 since the top-up/);
    await expectText(figure(page, 'Spent this week'), `${dollars} 60k tokens`);
    await moveTo(page, '/usage');
    await expectText(figure(page, 'This week so far'), "60k 0% of the agents' limits, 400k, since the top-up");
    await expectText(rowOf(region(page, 'By agent'), 'scout'), '0 of 24k since the top-up');
  });
  expect((await box.cli(['summary'])).stdout).toContain(`Spent this week: 60k tokens, ${dollars}`);

  await box.aweek.config.edit({ key: 'teamTokenLimit', value: 50_000, confirmed: true });
  await box.plan('scout', { title: 'Survey' });
  await moveTo(page, '/agents');
  await atBothWidths(page, 'team-limit', async () => {
    await expectText(
      region(page, 'Agents'),
      /The team limit is reached\. The team has used its 50k .*? Waiting: scout\. /,
    );
    await expectText(agent('scout'), /Team limit.*Survey Held: team limit Until: Mon, Jan 4, 2027 00:00/);
    await expectText(agent('writer'), /Team limit.*Nothing planned/);
  });
  const prose = await region(page, 'Content').evaluate((content) => {
    const copy = content.cloneNode(true) as HTMLElement;
    for (const command of copy.querySelectorAll('code')) command.remove();
    return copy.textContent;
  });
  expect(prose).not.toMatch(/teamTokenLimit|weeklyTokenLimit|reserveQuota|maxConcurrentRuns/);
  expect(errors).toEqual([]);
});

test('a damaged file of runs, of an agent or of a week is named once, with no false figure beside it', async () => {
  const box = await sandbox({ script: asPrompted, now: MONDAY });
  await box.hire('scout', { weeklyTokenLimit: 30_000 });
  await box.hire('writer', { weeklyTokenLimit: 370_000 });
  await box.plan('scout', { title: 'Survey' });
  const guide = await box.plan('writer', { title: 'Guide' });
  await box.tick();
  const { page } = await openOn(open, box);
  const named = region(page, 'Unreadable files');
  const cases = {
    runs: ['writer/runs/2026-12-28.json', /At least \$/, 'At least 20k Without the files that cannot be read'],
    agent: ['writer.json', /week \$\S+ 40k tokens/, '40k The limit is unknown without writer'],
    week: ['writer/weekly-plans/2026-W53.json', /week \$\S+ 40k tokens/, '40k The limit is unknown without writer'],
  } as const;

  for (const [kind, [name, spent, soFar]] of Object.entries(cases)) {
    const path = `.aweek/agents/${name}`;
    const sound = box.read(path);
    box.write(path, '{"cut off');
    await atBothWidths(page, `damaged-${kind}`, async () => {
      await moveTo(page, '/agents');
      await expectText(named, path);
      await expectText(figure(page, 'Spent this week'), spent);
      await expectText(rowOf(region(page, 'Agents'), 'writer'), /Held.*cannot be read|cannot be read.*Held/);
      await expectText(
        figure(page, 'Done this week'),
        kind === 'runs' ? '2 of 2' : '1 of 1 Without the tasks of writer',
      );
      await moveTo(page, '/calendar');
      await page.getByTitle('Survey').waitFor();
      await expectText(named, path);
      await moveTo(page, '/usage');
      await expectText(figure(page, 'This week so far'), soFar);
      await expectText(figure(page, "By the week's end"), 'Unknown while a file cannot be read');
      await expectText(region(page, 'Accepted work'), 'scout');
      expect(await named.getByText(path).count()).toBe(1);
    });
    if (kind === 'runs') {
      expect(await region(page, 'By model').innerText()).not.toContain('%');
      expect((await box.cli(['show', guide])).stdout).toMatch(/At least 0 tokens, in 1 run[\s\S]*2026-12-28\.json/);
      for (const address of [`/results/${guide}`, `/activity?task=${guide}`]) {
        await moveTo(page, address);
        const view = page.getByRole(address.includes('task=') ? 'dialog' : 'main');
        await atBothWidths(page, 'damaged-result', async () => {
          await expectText(view, 'At least 0 tokens');
          await expectText(view, path);
        });
      }
    }
    await moveTo(page, '/agents/writer/reviews');
    await expectText(page.getByRole('alert'), name);
    await page.getByRole('link', { name: 'Strategy' }).waitFor();
    box.write(path, sound);
    await named.waitFor({ state: 'detached' });
  }

  box.write('.aweek/agents/writer/routines.json', '{"cut off');
  await moveTo(page, '/agents/writer/profile');
  await atBothWidths(page, 'damaged-routines', () => expectText(page.getByRole('alert'), 'routines.json'));
});
