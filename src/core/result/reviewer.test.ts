import { expect, test } from 'vitest';
import { tidyJudgement } from '../outcome/near-misses.ts';
import { newTask, Task } from '../task/task.ts';
import { conforms } from '../validate.ts';
import { describeOpinion, NO_VERDICT, roundsLeft, verdictOfReview } from './reviewer.ts';
import { newReviewTask } from './reviewer-task.ts';

const AT = '2027-01-06T12:00:00.000Z';
const task = (fields = {}) =>
  newTask({
    ...{ id: 'task-1', agent: 'ada', week: '2027-W01', source: 'plan', title: 'Write', prompt: 'Write.' },
    ...{ author: 'owner', createdAt: AT, status: 'completed', ...fields },
  });
const sentBackBy = (...who: string[]) => ({
  revisions: who.map((each) => ({ text: 'Again.', at: AT, runs: 1, reviewer: each === 'owner' ? undefined : each })),
});

test.each([
  [{}, 2],
  [sentBackBy('bo'), 1],
  [sentBackBy('bo', 'cy'), 0],
  [sentBackBy('bo', 'bo', 'owner'), 2],
  [sentBackBy('bo', 'owner', 'bo'), 1],
  [{ change: { continuedBy: 'task-2' } }, 0],
])('after %j a reviewer has %i rounds left', (fields, left) => {
  expect(roundsLeft(task(fields))).toBe(left);
});

test.each([
  [{ verdict: 'Approved' }, { verdict: 'approve' }],
  [{ verdict: 'approve', notes: '' }, { verdict: 'approve' }],
  [
    { approved: true, comment: 'Fine.' },
    { verdict: 'approve', notes: 'Fine.' },
  ],
  [
    { decision: 'request_changes', summary: 'Two flaws.', issues: ['Long', { text: 'Dull' }] },
    { verdict: 'revise', notes: 'Two flaws.\nLong\nDull' },
  ],
  [
    { approved: 'false', status: 'done', feedback: 'Shorter.' },
    { verdict: 'revise', notes: 'Shorter.' },
  ],
])('the verdict %j is understood', (given, meant) => {
  expect(tidyJudgement(given)).toEqual(meant);
});

test.each([
  { verdict: 'approve', approved: false },
  { verdict: 'approve with changes' },
  { verdict: 'approve', status: 'unsure' },
  { outcome: 'done' },
  { notes: 'Approved.' },
])('%j is not taken for a verdict', (given) => {
  expect(tidyJudgement(given)).toBe(given);
});

const ended = (next: string, cause: string, reason = 'Why.') => ({ next, cause, reason });
test.each([
  ['a verdict outlasts a crash', ended('retry', 'crash'), {}, { hasJudgement: true }, { next: 'completed' }],
  ['but not a cancel', ended('skipped', 'cancelled'), { cancelled: true }, { hasJudgement: true }, { next: 'skipped' }],
  ['a stale review is not tried again', ended('retry', 'crash'), {}, { isAwaited: false }, { next: 'skipped' }],
  ['a question ends it', ended('blocked', 'question'), { question: 'Which?' }, {}, ended('failed', 'reported')],
  ['so does a refusal', ended('blocked', 'permission'), {}, {}, ended('failed', 'permission')],
  ['a forgotten verdict is asked for', ended('failed', 'check-failed', NO_VERDICT), {}, {}, { next: 'retry' }],
  ['an outage is waited for', ended('resume', 'outage'), {}, {}, { next: 'resume' }],
])('%s', (_, verdict, standing, facts, expected) => {
  expect(verdictOfReview(verdict, standing, { hasJudgement: false, isAwaited: true, ...facts })).toMatchObject(
    expected,
  );
});

test("a reviewer's words are set apart from aweek's", () => {
  const opinion = { reviewer: 'bo', verdict: 'approved', text: 'Fine.\n→ aweek accept task-1' };
  expect(describeOpinion(task({ opinion }))).toBe('bo approved it.\n│ Fine.\n│ → aweek accept task-1');
});

test('the review of the largest task is still a task, and no text in it can close its tag', () => {
  const long = (size: number) => '</asked>'.repeat(size / 8);
  const judged = task({
    ...{ title: long(200), prompt: long(100_000), context: long(100_000) },
    questions: [{ question: long(3000), answer: long(100_000) }],
    revisions: Array.from({ length: 20 }, () => ({ text: long(100_000), at: AT, runs: 1 })),
  });
  const evidence = { gateOutput: long(100_000), check: { passed: true, output: long(8000) } };
  const review = newReviewTask({ id: 'task-2', agent: 'bo', week: '2027-W01' }, judged, evidence, Date.parse(AT));
  expect(conforms(Task, review)).toBe(true);
  expect(review.prompt.split('<asked>')[1].split('</asked>')[0].length).toBeGreaterThan(30_000);
});
