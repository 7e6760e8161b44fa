import { expect, test } from 'vitest';
import { newTask, type Task } from '../core/task/task.ts';
import { type LaterHistory, mergeRecord } from './merge.ts';

const NOW = '2026-12-29T12:00:00.000Z';
const merge = (path: string, versions: object[], more: Partial<LaterHistory> = {}) => {
  const laterHistory = { now: Date.parse(NOW), weekOfTask: new Map(), tasksThatRan: new Set<string>(), ...more };
  return JSON.parse(
    mergeRecord(
      `.aweek/${path}.json`,
      versions.map((each) => JSON.stringify(each)),
      laterHistory,
    ),
  );
};
const task = (id: string, more: Partial<Task> = {}) =>
  newTask({
    id,
    agent: 'a',
    week: '2026-W53',
    source: 'plan',
    title: 'Old',
    prompt: 'Do.',
    author: 'owner',
    createdAt: NOW,
    ...more,
  });

test('a task goes back only while it has not started, and never into a second week', () => {
  const done = { status: 'completed' as const, runs: ['run-1'] };
  const older = [
    task('edited'),
    task('ran'),
    task('removed'),
    task('moved'),
    task('ahead', done),
    task('superseded', { routineId: 'r' }),
  ];
  const later = [task('edited', { title: 'New' }), task('ran', done), task('added'), task('ahead')];
  const weekOfTask = new Map([...later.map(({ id, week }) => [id, week] as const), ['moved', '2027-W01']]);
  const { tasks } = merge('agents/a/weekly-plans/2026-W53', [{ tasks: older }, { tasks: later }], { weekOfTask });
  expect(tasks).toEqual([task('edited'), task('ran', done), task('removed'), task('ahead', done), task('added')]);
});

test('a routine keeps how far it has got, and one that was removed goes on from now', () => {
  const routine = (id: string, title: string, day: number) => ({
    id,
    title,
    mark: { at: `2026-12-${day}T00:00:00.000Z` },
  });
  const versions = [
    { routines: [routine('a', 'Old', 10), routine('b', 'Old', 10)] },
    { routines: [routine('a', 'New', 20)] },
  ];
  expect(merge('agents/a/routines', versions).routines).toEqual([
    routine('a', 'Old', 20),
    { id: 'b', title: 'Old', mark: { at: NOW } },
  ]);
});

test("Slack's spend, a watcher's keys, the budget's week and a pause never go back", () => {
  expect(merge('channels/slack/usage', [{ turns: [{ id: 'a' }] }, { turns: [{ id: 'b' }] }]).turns).toHaveLength(2);
  expect(merge('agents/a/watchers/r', [{ handled: ['x'] }, { handled: ['y'] }]).handled).toEqual(['x', 'y']);
  expect(merge('spend/week', [{ end: '2027-01-04' }, { end: '2026-12-28' }]).end).toBe('2027-01-04');
  expect(
    merge('agents/a', [
      { access: 'read', toppedUpAt: NOW },
      { access: 'shell', pause: {} },
    ]),
  ).toEqual({ access: 'read', pause: {} });
});
