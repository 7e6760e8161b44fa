import { expect, test } from 'vitest';
import { budgetOf } from '../budget/budget.ts';
import { DEFAULT_SETTINGS } from '../config.ts';
import { grantFor } from '../task/grants.ts';
import { newTask } from '../task/task.ts';
import { advance } from '../task/task-life.ts';
import { HOUR, toIso, toMs } from '../time/instant.ts';
import { decide } from './decide.ts';

const NOW = toMs('2027-01-06T12:00:00Z');
const READY = { budget: { limit: 0, used: 0, usdLimit: 0, usedUsd: 0 }, account: 'shared', lastStartedAt: 0 };
const task = (fields = {}) =>
  newTask({
    ...{ id: 'task-1', agent: 'ada', week: '2027-W01', source: 'plan', title: 'Write', prompt: 'Write.' },
    ...{ author: 'owner', createdAt: toIso(NOW - HOUR), approvedAt: toIso(NOW - HOUR), ...fields },
  });

function decideOn(tasks, { now = NOW, config = {}, readiness = {} } = {}) {
  const agents = ['ada', 'bo'].map((slug) => ({
    agent: { slug },
    tasks: tasks.filter(({ agent }) => agent === slug),
    routines: [],
    readiness: () => readiness[slug] ?? READY,
  }));
  const settings = { ...DEFAULT_SETTINGS, timeZone: 'UTC', ...config };
  return decide({ config: settings, agents, accounts: [], findTask: () => 'gone', teamTokens: () => 0 }, now, {
    tick: true,
  });
}

test.each([
  ['time', { runAt: toIso(NOW + 48 * HOUR) }, NOW + 48 * HOUR],
  ['week', { week: '2027-W02' }, NOW + 120 * HOUR],
])('a task that is reopened or moved still waits for its %s', (what, place, due) => {
  const cancelled = advance(task(place), { type: 'skip', cause: 'cancelled', reason: 'Cancelled.' }, NOW);
  const reopened = advance(cancelled, { type: 'reopen' }, NOW);
  expect(decideOn([reopened])).toMatchObject({ starts: [], waits: [{ wait: { for: what } }] });
  expect(decideOn([reopened], { now: due }).starts).toHaveLength(1);
});

test('a task that is reopened before its time can still be missed', () => {
  const cancelled = task({ runAt: toIso(NOW + HOUR), status: 'skipped', cause: 'cancelled' });
  const { changed } = decideOn([advance(cancelled, { type: 'reopen' }, NOW)], { now: NOW + 72 * HOUR });
  expect(changed.tasks).toMatchObject([{ status: 'skipped', cause: 'missed' }]);
});

test('an untimed task that was queued and never started is skipped when its week ends', () => {
  const { starts, changed } = decideOn([task({ queuedAt: toIso(NOW) })], { now: NOW + 120 * HOUR });
  expect([starts, changed.tasks]).toMatchObject([[], [{ status: 'skipped', cause: 'missed' }]]);
});

test("a run that damaged files keep from being rescued takes no other agent's slot", () => {
  const tasks = [task({ status: 'in-progress' }), task({ id: 'task-2', agent: 'bo' })];
  const config = { maxConcurrentRuns: 1 };
  expect(decideOn(tasks, { config }).starts).toEqual([]);
  const readiness = { ada: { problem: { reason: 'Its runs cannot be read.' } } };
  expect(decideOn(tasks, { config, readiness }).starts).toMatchObject([{ id: 'task-2' }]);
});

test('spend still counts when the clock is set back behind a top-up', () => {
  const agent = { weeklyTokenLimit: 100, toppedUpAt: toIso(NOW + 5 * HOUR) };
  const charge = { at: toIso(NOW), input: 500, output: 0, reasoning: 0, cacheWrite: 0, cacheRead: 0, costUsd: 0 };
  expect(budgetOf(agent, [{ spend: [charge] }], 'UTC', NOW).used).toBe(500);
});

test('trust is offered as a grant only where it would raise the level', () => {
  const denial = { action: 'command', tool: 'bash', target: 'npm test' };
  const grant = (origin) =>
    grantFor(denial, { slug: 'bo', access: 'shell' }, task({ origin: { from: 'ada', ...origin } }), { access: 'read' });
  expect(grant({ access: 'read' })).toBe('aweek agent bo --trust ada');
  expect(grant({ access: 'read', accessBefore: 'read' })).toBeUndefined();
  expect(grant({})).toBe("aweek agent bo --allow 'npm test'");
});
