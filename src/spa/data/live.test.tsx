import { act, screen } from '@testing-library/react';
import { expect, test, vi } from 'vitest';
import { showDashboard } from '../../../test/dashboard/rendered.tsx';

test('a server that keeps speaking stays live, and one that falls silent does not', async () => {
  const shown = showDashboard('/agents/writer/nowhere/at/all');
  await screen.findByText('There is no such page');
  vi.useRealTimers();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const pass = (seconds: number) => act(() => vi.advanceTimersByTimeAsync(seconds * 1000));
  for (let times = 0; times < 4; times++) {
    await shown.announce();
    await pass(15);
    expect(screen.queryByText(/The server is away/)).toBeNull();
  }
  await pass(15);
  expect(screen.getByText(/The server is away/)).toBeVisible();
});
