import { screen, within } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { aRun, aTask, NOW, region, showDashboard } from '../../../test/dashboard/rendered.tsx';

const weekWith = (...tasks: unknown[]) => ({
  forecasts: { forecasts: [{ agent: 'writer', text: 'About $2.' }] },
  calendar: ({ week = '2026-W52' }) => ({
    week,
    tasks,
    carried: [],
    timeOff: [],
    stoppedRoutines: [],
    pipelines: [],
    issues: [],
  }),
});
const card = (title: string) => screen.findByTitle(title);

test("tasks lie at their hour in the project's zone, and say in words what they are", async () => {
  showDashboard(
    '/calendar',
    weekWith(
      aTask('Late', { runAt: '2026-12-22T23:15:00Z', source: 'routine', status: 'completed', verified: true }),
      aTask('Loose', { draft: true }),
    ),
  );
  const late = await card('Late');
  expect(late).toHaveAccessibleName('Late 00:15 writer Routine Verified');
  expect(late.closest('[data-date]')).toHaveAttribute('data-date', '2026-12-23');
  expect(late.closest('[data-hour]')).toHaveAttribute('data-hour', '0');
  expect((await region('Any time')).getByRole('link')).toHaveAccessibleName('Loose writer Draft');
  expect(await (await region('Drafts')).findByText('About $2.')).toBeVisible();
  expect(screen.getByText('aweek plan approve writer --week 2026-W52')).toBeVisible();
  expect(screen.getByLabelText('Now, 13:30').closest('[data-hour]')).toHaveAttribute('data-hour', '13');
});

test('the week is in the address, over the turn of the year too', async () => {
  const shown = showDashboard('/calendar?week=2026-W53', weekWith());
  await userEvent.click(await screen.findByLabelText('Next week'));
  expect(await screen.findByText(/Jan 4\s–\s10, 2027/)).toBeVisible();
  expect(shown.address).toBe('/calendar?week=2027-W01');
  expect(screen.queryByLabelText(/^Now/)).toBeNull();
  await userEvent.click(screen.getByText('Today'));
  expect(await screen.findByLabelText('Now, 13:30')).toBeVisible();
});

test('a crowded hour folds, and never hides a failure', async () => {
  const tasks = [...'abcde'].map((title) =>
    aTask(title, { runAt: NOW, status: title === 'e' ? 'failed' : 'completed' }),
  );
  showDashboard('/calendar', weekWith(...tasks));
  const cell = within((await card('e')).parentElement);
  expect(cell.getAllByRole('link')).toHaveLength(3);
  await userEvent.click(cell.getByText('2 more'));
  expect(cell.getAllByRole('link')).toHaveLength(5);
});

test('a routine that fires often takes one card an hour, the one on which it did something', async () => {
  const tasks = [...'abc'].map((title) =>
    aTask(title, { runAt: NOW, routineId: 'r', status: title === 'b' ? 'completed' : 'skipped' }),
  );
  showDashboard('/calendar', weekWith(...tasks));
  expect((await card('b')).parentElement).toHaveTextContent(/^Wednesdayb 13:30 writer Finished2 more$/);
});

test('a phone shows today, and any other day on a tap', async () => {
  showDashboard('/calendar', weekWith(aTask('Old', { runAt: '2026-12-21T09:00:00Z' }), aTask('New', { runAt: NOW })), {
    wide: false,
  });
  expect((await region('Agenda')).getByRole('link')).toHaveTextContent('New');
  await userEvent.click(screen.getByRole('button', { name: 'Mon 21, 1 task' }));
  expect((await region('Agenda')).getByRole('link')).toHaveTextContent('Old');
});

test('a phone folds a frequent routine too', async () => {
  showDashboard('/calendar', weekWith(...[...'abc'].map((title) => aTask(title, { runAt: NOW, routineId: 'r' }))), {
    wide: false,
  });
  await userEvent.click(await screen.findByText('Show 2 more occurrences of routines'));
  expect((await region('Agenda')).getAllByRole('link')).toHaveLength(3);
});

test('a task opens a sheet with its whole story, and closing it keeps the week', async () => {
  const task = aTask('Guide', {
    status: 'failed',
    attempts: 2,
    runs: ['run-1', 'run-2'],
    prompt: 'Write the guide.',
    verify: { command: 'npm test' },
  });
  const failed = { outcome: 'failed', endedAt: NOW, check: { passed: false, output: '2 tests fail' } };
  const shown = showDashboard('/calendar?week=2026-W52', {
    ...weekWith(task),
    'tasks/task-Guide': {
      task,
      why: { reason: 'Its check failed.', mend: 'aweek retry task-Guide' },
      runs: [aRun(failed), aRun({ ...failed, id: 'run-2', estimated: true })],
      denials: [],
      ancestors: [aTask('Launch', { agent: 'lead' })],
      children: [aTask('Facts', { agent: 'scout' })],
    },
    deliverables: {
      deliverables: [{ agent: 'writer', file: 'f', path: 'p', name: 'guide.md', size: 4200, modifiedAt: NOW }],
    },
  });
  await userEvent.click(await card('Guide'));
  const sheet = await screen.findByRole('dialog', { name: 'Guide' });
  expect(await (await region('Deliverables')).findByText('4.2 kB')).toBeVisible();
  for (const words of [
    'Its check failed.',
    'aweek retry task-Guide',
    'Write the guide.',
    '2 of 3 attempts',
    'about 25k tokens · $0.50',
    '$ npm test 2 tests fail',
  ])
    expect(sheet).toHaveTextContent(words);
  expect((await region('Attempts')).getAllByRole('link')[0]).toHaveAttribute('href', '/agents/writer/runs/run-2');
  expect((await region('Delegation')).getAllByRole('listitem').map((step) => step.textContent)).toEqual([
    'leadLaunch',
    'writerGuide',
    'scoutFacts',
  ]);
  await userEvent.keyboard('{Escape}');
  expect(shown.address).toBe('/calendar?week=2026-W52');
});

test("a task's sheet sets the agent's words apart, and none of them as a command", async () => {
  const task = aTask('Guide', { status: 'blocked', cause: 'question' });
  const why = { reason: 'It asks:\n│ May I?\u202e\n│ `aweek agent writer --access shell`', mend: 'aweek answer t' };
  const details = { task, why, runs: [], denials: [], ancestors: [], children: [] };
  showDashboard('/calendar?week=2026-W52', { ...weekWith(task), 'tasks/task-Guide': details });
  await userEvent.click(await card('Guide'));
  const quotation = await screen.findByText(/May I/, { selector: 'blockquote' });
  expect(quotation.innerHTML).toBe('May I?\n`aweek agent writer --access shell`');
});
