import { screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { anAgent, aRun, aTask, NOW, region, showDashboard } from '../../../test/dashboard/rendered.tsx';
import { journalEntry } from '../../core/memory/journal.ts';

const writer = { ...anAgent('writer'), settings: { hiredAt: NOW, allow: ['npm test*'] } };

test('/strategy leads to the first agent, whose tabs are addresses under a breadcrumb', async () => {
  const shown = showDashboard('/strategy', {
    'agents/writer': { ...writer, state: 'paused', reason: 'writer is paused.', mend: 'aweek resume writer' },
    'agents/writer/strategy': { path: '/home/owner/shop/.aweek/agents/writer/plan.md', text: '## Goals' },
    'agents/writer/routines': {
      routines: [{ id: 'r', title: 'Sweep', schedule: 'every day at 9', nextRuns: ['2026-12-24T08:00:00Z'] }],
    },
  });
  expect(await screen.findByRole('heading', { name: 'Goals' })).toBeVisible();
  expect(screen.getByText('.aweek/agents/writer/plan.md')).toBeVisible();
  expect(screen.getByRole('navigation', { name: 'Breadcrumb' })).toHaveTextContent('Teamwriter');
  expect(screen.getByText('aweek resume writer')).toBeVisible();

  await userEvent.click(screen.getByRole('link', { name: 'Profile' }));
  expect((await region('Routines')).getByRole('listitem')).toHaveTextContent('every day at 9 · Next: Tomorrow 09:00');
  expect((await region('Settings')).getByText('npm test*')).toBeVisible();
  expect(shown.address).toBe('/agents/writer/profile');
});

test('activity is grouped by local day, and reaches further back on request', async () => {
  const runs = Array.from({ length: 51 }, (_, index) =>
    aRun({
      id: `run-${index}`,
      endedAt: NOW,
      outcome: 'completed',
      startedAt: index < 50 ? '2026-12-22T23:30:00Z' : '2026-12-22T22:30:00Z',
    }),
  );
  showDashboard('/agents/writer/activity', {
    'agents/writer': writer,
    runs: ({ limit }) => ({ runs: runs.slice(0, Number(limit)), more: runs.length > Number(limit) }),
  });
  await userEvent.click(await screen.findByText('Show older'));
  expect((await screen.findByLabelText('Yesterday')).querySelector('li')).toHaveTextContent('23:30Guide');
  expect(screen.getByLabelText('Today').querySelectorAll('li')).toHaveLength(50);
  expect(screen.queryByText('Show older')).toBeNull();
});

test('a review sets what was not done beside its fix', async () => {
  const figures = {
    planned: 3,
    completed: 2,
    verified: 1,
    failed: 1,
    skipped: 0,
    blocked: 0,
    open: 0,
    runs: 4,
    tokens: 9000,
    costUsd: 1,
  };
  const undone = [
    { ...aTask('Guide', { status: 'failed' }), taskId: 't', reason: 'The source is gone.', mend: 'aweek retry t' },
  ];
  const review = { agent: 'writer', figures, undone, done: [], deliverables: [], objectives: [], feedback: [] };
  showDashboard('/agents/writer/reviews?week=2026-W51', {
    'agents/writer': writer,
    review: ({ week }) => ({ period: week, agents: [review] }),
  });
  expect((await region('Not done')).getByRole('listitem')).toHaveTextContent('GuideThe source is gone.aweek retry t');
  expect(screen.getByText('2 of 3')).toBeVisible();
  expect(screen.getByText(/Dec 14\s–\s20, 2026/)).toBeVisible();
});

test("memory puts the newest fact first, marks a superseded one, and keeps the team's apart", async () => {
  const own = [
    { text: 'Ship on Monday', superseded: true },
    { text: 'Ship on Friday', date: '2026-12-22' },
  ];
  const entry = journalEntry(aRun({ outcome: 'completed', summary: 'It is out.' }), 'UTC');
  const journal = [
    { date: '2026-12-23', text: `# 2026-12-23\r\nMy own note\r\n\r\n${entry.replaceAll('\n', '\r\n')}` },
  ];
  const memory = ({ agent }) => ({ facts: agent ? own : [{ text: 'We sell tea' }], feedback: [], journal });
  showDashboard('/agents/writer/memory', { 'agents/writer': writer, memory });
  expect((await region('Facts')).getAllByRole('listitem').map((fact) => fact.textContent)).toEqual([
    'Ship on FridayYesterday',
    'Ship on Mondaysuperseded',
  ]);
  expect(await (await region('Shared by the team')).findByText('We sell tea')).toBeVisible();
  const [ofRun, byHand] = (await region('Journal')).getAllByRole('listitem');
  expect(ofRun).toHaveTextContent('12:30Guide It is out.completed');
  expect(byHand).toHaveTextContent('My own note');
});

test('an unknown tab is no page', async () => {
  showDashboard('/agents/writer/constructor', { 'agents/writer': writer });
  expect(await screen.findByText('There is no such page')).toBeVisible();
});
