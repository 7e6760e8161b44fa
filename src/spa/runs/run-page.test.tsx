import { screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { aRun, NOW, showDashboard } from '../../../test/dashboard/rendered.tsx';

/** Answers as the server does, with one entry for a byte. */
const windowOf =
  (entries: object[], run = aRun()) =>
  ({ from = '0' }) => ({
    run,
    entries: entries.slice(Number(from)).map((entry) => ({ at: NOW, ...entry })),
    start: Number(from),
    end: entries.length,
    size: entries.length,
  });

test('a tool call is folded, stays open as its result comes, and nothing is said twice', async () => {
  const entries: object[] = [
    { type: 'text', text: 'I will look.' },
    { type: 'tool-call', id: 'a', tool: 'Read', input: { limit: 5, file_path: '/home/owner/shop/notes.md' } },
  ];
  const shown = showDashboard('/agents/writer/runs/run-1', { 'runs/run-1': windowOf(entries) });
  const call = await screen.findByRole('button', { name: /^Read notes.md/ });
  expect(screen.queryByText(/limit: 5/)).toBeNull();
  await userEvent.click(call);
  expect(screen.getByText(/limit: 5/)).toBeVisible();

  entries.push(
    { type: 'tool-result', id: 'a', output: 'No such file', isError: true },
    { type: 'denial', action: 'command', target: 'sudo ls' },
  );
  await shown.announce('transcript');
  expect(await screen.findByText('No such file')).toBeVisible();
  expect(call).toHaveAccessibleName(/Failed$/);
  expect(screen.getByText('It was not allowed to run sudo ls')).toBeVisible();
  expect(screen.getAllByText('I will look.')).toHaveLength(1);
});

test('a run whose transcript is gone still shows how it ended', async () => {
  const run = aRun({ outcome: 'failed', endedAt: '2026-12-23T12:32:05Z', reason: 'It took too long.' });
  showDashboard('/agents/writer/runs/run-1', { 'runs/run-1': windowOf([], run) });
  expect(await screen.findByText(/has no transcript/)).toBeVisible();
  expect(screen.getByRole('region', { name: 'Run' })).toHaveTextContent(
    /It took too long.*2m 05s.*aweek open task-Guide/,
  );
});
