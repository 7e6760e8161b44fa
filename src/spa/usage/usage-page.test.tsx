import { screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { anAgent, aTeam, region, showDashboard } from '../../../test/dashboard/rendered.tsx';
import { combinedLimit, ticksUpTo } from './amounts.ts';

test('spend is charted by week, agent and model against limit and forecast, in either unit', async () => {
  const rows = [
    { week: '2026-W51', agent: 'writer', model: 'small', tokens: 100_000, costUsd: 1 },
    { week: '2026-W52', agent: 'writer', model: 'small', tokens: 200_000, costUsd: 2 },
    { week: '2026-W52', agent: 'writer', model: 'large', tokens: 100_000, costUsd: 6 },
  ];
  const forecast = {
    agent: 'writer',
    tokens: { low: 50_000, expected: 150_000, high: 250_000 },
    usd: { low: 1, expected: 2, high: 3 },
    mayRunOutOn: '2026-12-26',
  };
  showDashboard('/usage', {
    agents: aTeam({ agents: [anAgent('writer', { budget: { limit: 500_000, used: 300_000, usedUsd: 8 } })] }),
    review: { period: '2026-W52', agents: [] },
    usage: { rows, issues: [] },
    forecasts: ({ week }) => ({ forecasts: week === '2026-W52' ? [forecast] : [] }),
  });
  const chart = await region('By week');
  expect(await chart.findByText('Forecast for 2026-W52: 350k to 550k')).toBeInTheDocument();
  expect(chart.getByText('Limit 500k')).toBeVisible();
  const height = (title: string) => Number(chart.getByText(title).parentElement.getAttribute('height'));
  expect(height('writer, 2026-W52: 300k')).toBeCloseTo(3 * height('writer, 2026-W51: 100k'));
  expect((await region('By agent')).getByRole('listitem')).toHaveTextContent(
    /300k of 500k.*350k to 550k.*may run out on Saturday/,
  );
  const models = async () => (await region('By model')).getAllByRole('listitem').map((row) => row.textContent);
  expect(await models()).toEqual(['small300k 75%', 'large100k 25%']);

  await userEvent.click(screen.getByText('Dollars'));
  expect(await models()).toEqual(['large$6.00 67%', 'small$3.00 33%']);
  expect(chart.queryByText(/Limit/)).toBeNull();
});

test('the limit is the tighter of the two, and one agent without a limit lifts the sum', () => {
  expect([combinedLimit([1, 2]), combinedLimit([1, 2], 2), combinedLimit([1, 0]), combinedLimit([1, 0], 9)]).toEqual([
    3, 2, 0, 9,
  ]);
});

test('an axis ends on a round value at or above the highest', () => {
  expect(ticksUpTo(1_700_000)).toEqual([0, 500_000, 1e6, 1.5e6, 2e6]);
  expect(ticksUpTo(0)).toEqual([0, 1, 2, 3, 4, 5]);
});
