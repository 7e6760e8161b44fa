import { screen, waitFor } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { anAgent, aRun, aTeam, NOW, region, showDashboard } from '../../../test/dashboard/rendered.tsx';

const figure = async (label: string) => (await screen.findByText(label, { selector: 'dt' })).parentElement;

test('the front page answers whether it runs, what waits, what is done and what it cost', async () => {
  const agents = [
    anAgent('writer', {
      state: 'running',
      running: { title: 'Guide', runId: 'run-1' },
      next: { title: 'Newsletter', runAt: '2026-12-23T23:30:00Z' },
      tasks: { total: 4, completed: 3, verified: 1 },
      budget: { used: 500_000, usedUsd: 2.5 },
    }),
    anAgent('scout', { tasks: { total: 2, completed: 1, failed: 1 }, budget: { used: 100_000, usedUsd: 0.75 } }),
  ];
  const grant = "aweek agent scout --allow 'npm test'";
  const refusal = {
    kind: 'permission',
    agent: 'scout',
    title: 'Test',
    detail: '',
    taskId: 't',
    grants: [grant],
    mend: 'aweek retry t',
  };
  const shown = showDashboard('/', {
    agents: aTeam({ agents, spent: { tokens: 600_000, usd: 3.25 } }),
    inbox: { items: [refusal] },
    runs: { runs: [aRun()] },
  });

  const copy = await (await region('Needs you')).findByRole('button', { name: `Copy ${grant}` });
  expect(shown.address).toBe('/agents');
  expect(await figure('Heartbeat')).toHaveTextContent('HealthyLast tick: Today 13:30');
  expect(await figure('Waiting for you')).toHaveTextContent('1 refusal');
  expect(await figure('Done this week')).toHaveTextContent('4 of 61 verified, 1 failed');
  expect(await figure('Spent this week')).toHaveTextContent('$3.25600k tokens');
  expect(await (await region('Running now')).findByText(/12.5k tokens/)).toBeVisible();
  expect((await region('Agents')).getAllByRole('listitem')[0]).toHaveTextContent(
    /Running3 of 4 doneNewsletterTomorrow 00:30500k of 2M/,
  );

  await userEvent.setup().click(copy);
  expect(await navigator.clipboard.readText()).toBe(grant);
});

test('each trouble is a banner with its fix, and the rest of the team still shows', async () => {
  showDashboard('/agents', {
    agents: aTeam({
      heartbeat: { state: 'overdue', reason: 'It last ticked 3 h ago.', mend: 'aweek doctor' },
      outages: [{ reason: 'Claude Code is logged out.', agents: ['writer'], since: NOW, mend: 'claude auth login' }],
      issues: [{ file: '/home/owner/shop/.aweek/agents/scout.json', message: 'is not JSON.' }],
    }),
    slack: { status: 'refused', message: 'The app token is revoked.', mend: 'aweek slack-init', warnings: [] },
  });
  const banners = [
    'The heartbeat is overdue',
    'claude auth login',
    '.aweek/agents/scout.json: is not JSON.',
    'The app token is revoked.',
    'The writer',
  ];
  for (const words of banners) expect(await screen.findByText(words)).toBeVisible();
});

test("a project that cannot be read shows the server's cause and hint", async () => {
  showDashboard('/agents', {
    agents: { error: { code: 'ENOT_SET_UP', message: 'No project here.', hint: 'Run `aweek setup`.' } },
  });
  expect(await screen.findByRole('alert')).toHaveTextContent('No project here.Run aweek setup.');
});

test('a change that comes while an older answer is on its way is not lost', async () => {
  let arrive = (_: unknown) => {};
  const shown = showDashboard('/agents', { agents: () => new Promise((resolve) => (arrive = resolve)) });
  shown.answers.agents = aTeam({ agents: [anAgent('newcomer')] });
  await shown.announce();
  arrive(aTeam());
  expect(await screen.findByText('The newcomer')).toBeVisible();
});

test('it connects again by itself after the stream fails', async () => {
  const shown = showDashboard('/agents');
  await shown.announce('error');
  expect(screen.getByText(/The server is away/)).toBeVisible();
  await waitFor(async () => {
    await shown.announce('open');
    expect(screen.queryByText(/The server is away/)).toBeNull();
  });
});

test("it shows the subscription's windows, an agent that they hold, and the owner's time away", async () => {
  const windows = [{ name: 'five_hour', utilization: 0.72, resetsAt: '2026-12-23T15:00:00Z' }];
  showDashboard('/agents', {
    agents: aTeam({
      subscriptions: [{ runner: 'claude', agents: ['writer'], windows }],
      reserveQuota: 30,
      away: { since: '2026-12-22T08:00:00Z', until: '2026-12-28T08:00:00Z' },
      agents: [anAgent('writer', { state: 'held', waitsFor: 'quota', reason: 'The rest is reserved for you.' })],
    }),
  });
  expect(await screen.findByRole('list', { name: 'Subscription' })).toHaveTextContent(
    /5 hours 72%, resets: .*16:00.*30% is kept for you/,
  );
  for (const words of ['Held', 'You are away', 'aweek away --end']) expect(screen.getByText(words)).toBeVisible();
});
