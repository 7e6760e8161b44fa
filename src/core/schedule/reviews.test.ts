import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../config.ts';
import { newTask } from '../task/task.ts';
import { HOUR, toIso, toMs } from '../time/instant.ts';
import { decide } from './decide.ts';

const DONE = toMs('2027-01-06T12:00:00Z');
const READY = { budget: { limit: 0, used: 0, usdLimit: 0, usedUsd: 0 }, account: 'shared', lastStartedAt: 0 };
const task = (id: string, agent: string, fields = {}) =>
  newTask({
    ...{ id, agent, week: '2027-W01', source: 'inbox', title: 'Write', prompt: 'Write.' },
    ...{ author: 'owner', createdAt: toIso(DONE), approvedAt: toIso(DONE), ...fields },
  });

/** ada's result waits for bo's review, and a task of cy's comes after it. */
function decideAfter(hours: number, { result = {}, review = {}, bo = {}, ready = {}, accounts = [], lost = {} }) {
  const opinion = { reviewer: 'bo', verdict: 'pending', taskId: 'review' };
  const tasks = [
    task('result', 'ada', { status: 'completed', endedAt: toIso(DONE), opinion, ...result }),
    task('review', 'bo', { reviews: { id: 'result', agent: 'ada' }, ...review }),
    task('next', 'cy', { after: ['result'] }),
  ].filter(({ id }) => !lost[id]);
  const agents = tasks.map((each) => ({
    agent: { slug: each.agent, ...(each.agent === 'bo' && bo) },
    tasks: [each],
    routines: [],
    readiness: () => (each.agent === 'bo' ? { ...READY, account: 'own', ...ready } : READY),
  }));
  const findTask = (id: string) => lost[id] ?? tasks.find((each) => each.id === id);
  const config = { ...DEFAULT_SETTINGS, timeZone: 'UTC' };
  const { starts, state } = decide({ config, agents, accounts, findTask, teamTokens: () => 0 }, DONE + hours * HOUR);
  return { starts: starts.map(({ id }) => id), result: state.findTask('result'), review: state.findTask('review') };
}

const OUTAGE = { accounts: [{ key: 'own', outage: { reason: 'It is logged out.', message: '' } }] };

test.each([
  ['is paused', { bo: { pause: { reason: 'Away.' } } }, 'bo is paused. Away.'],
  ['is out of budget', { ready: { budget: { ...READY.budget, limit: 10, used: 10 } } }, 'bo has used'],
  ['is deleted', { lost: { review: 'gone' } }, 'was deleted'],
  ['has failed', { review: { status: 'failed', reason: 'No luck.' } }, 'The review failed. No luck.'],
])('a result goes on unjudged at once if its reviewer %s', (_, given, reason) => {
  const { starts, result } = decideAfter(0, given);
  expect(result.opinion).toMatchObject({ verdict: 'unjudged', text: expect.stringContaining(reason) });
  expect(starts).toEqual(['next']);
});

test.each([
  ['an outage', OUTAGE, 'It is logged out.'],
  ['a missing identity', { ready: { problem: { reason: 'It is missing.' } } }, 'It is missing.'],
  ['a damaged file', { lost: { review: 'unknown' } }, 'cannot be used'],
  ['waiting for the result itself', { review: { after: ['result'] } }, 'must be reviewed first'],
])('a result waits four hours for a review that is held up by %s', (_, given, reason) => {
  expect(decideAfter(3.9, given)).toMatchObject({ starts: [], result: { opinion: { verdict: 'pending' } } });
  const { starts, result } = decideAfter(4, given);
  expect(result.opinion).toMatchObject({ verdict: 'unjudged', text: expect.stringContaining(reason) });
  expect(starts).toEqual(['next']);
});

test('a review that could start is not lost to a long sleep, nor one under way to a pause', () => {
  expect(decideAfter(72, {}).starts).toEqual(['review']);
  const running = { review: { status: 'in-progress' }, bo: { pause: { reason: 'Away.' } } };
  expect(decideAfter(72, running).result.opinion.verdict).toBe('pending');
});

test.each([
  ['accepted', { result: { ruling: { state: 'accepted' } } }],
  ['revised', { result: { status: 'pending', opinion: undefined } }],
  ['with a later review', { result: { opinion: { reviewer: 'bo', verdict: 'approved', taskId: 'other' } } }],
  ['removed', { lost: { result: 'gone' } }],
])('the review of a result that is %s never starts', (_, given) => {
  const { starts, review } = decideAfter(0, given);
  expect(starts).not.toContain('review');
  expect(review.status).toBe('skipped');
});

test('a review waits while the file of its result cannot be read', () => {
  expect(decideAfter(0, { lost: { result: 'unknown' } })).toMatchObject({ starts: [], review: { status: 'pending' } });
});
