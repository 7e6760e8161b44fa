import { describe, expect, test } from 'vitest';
import { accepted, CHANGE, completedOn, discarded, march, sentBack } from '../../../test/support/results.ts';
import type { Task } from '../task/task.ts';
import { weekSpan } from '../time/time.ts';
import { type AcceptanceEvidence, acceptanceOf } from './acceptance.ts';
import { describeAcceptance, summariseAcceptance } from './acceptance-words.ts';

const routine = { id: 'routine-a', title: 'Bump', prompt: 'Write.' };
const change = CHANGE;
const revisions = [sentBack(2, 'shorter')];

const figuresOf = (evidence: Partial<AcceptanceEvidence>) =>
  acceptanceOf({
    ...{ span: weekSpan('2027-W09', 'UTC'), now: Date.parse(march(8)), tasks: [], earlier: [], routines: [routine] },
    costOf: () => ({ tokens: 1000, usd: 0.5 }),
    ...evidence,
  });

test.each<[string, Partial<Task>[], string | undefined]>([
  ['no work', [], undefined],
  ['undecided deliverables', [{}, {}], undefined],
  ['a cleared failure', [{ status: 'failed', ...discarded(2) }], undefined],
  ["a reviewer's own task", [{ reviews: { id: 'task-x', agent: 'scout' }, ...accepted(2) }], undefined],
  [
    'none accepted',
    [{ change }, discarded(2)],
    '0 of 2 results accepted, 1 discarded, 1 waiting. They cost 2k tokens ($1.00).',
  ],
  [
    'a change in review',
    [{ change, opinion: { reviewer: 'editor', verdict: 'pending' } }],
    '0 of 1 result accepted, 1 waiting. It cost 1k tokens ($0.50).',
  ],
  [
    'a change being revised',
    [{ change, status: 'pending', revisions }],
    '0 of 1 result accepted; 1 was revised. It cost 1k tokens ($0.50).',
  ],
  [
    'a revision that failed',
    [{ status: 'failed', revisions, ...discarded(3) }],
    '0 of 1 result accepted, 1 discarded; 1 was revised. It cost 1k tokens ($0.50).',
  ],
  [
    'some of each',
    [{ ...accepted(3), revisions }, accepted(3, { through: 'agent' }), discarded(3), { change }, { revisions }],
    '2 of 5 results accepted (1 automatically), 1 discarded, 1 waiting, 1 needing no decision; 2 were revised. An accepted result cost 2.5k tokens ($1.25).',
  ],
])('a week with %s is summed up', (_, tasks, line) => {
  expect(summariseAcceptance(figuresOf({ tasks: tasks.map((fields) => completedOn(1, fields)) }))).toEqual(
    line ? [line] : [],
  );
});

test('each routine has its own figures, under its present title or, once removed, its last', () => {
  const tasks = [
    completedOn(1, { routineId: 'routine-a', ...accepted(2) }),
    completedOn(2, { routineId: 'routine-a', ...discarded(2) }),
    completedOn(3, { routineId: 'routine-gone' }),
    completedOn(4, accepted(4)),
  ];
  expect(figuresOf({ tasks }).routines.map((each) => `${each.title}: ${describeAcceptance(each)}`)).toEqual([
    'Bump: 1 of 2 results accepted, 1 discarded. An accepted result cost 2k tokens ($1.00).',
    'Write: 1 result needing no decision. It cost 1k tokens ($0.50).',
  ]);
});

test("earlier weeks' results are mentioned in the week of their decision, and not counted in it", () => {
  const earlier = [accepted(0), accepted(1), accepted(7), discarded(3), discarded(8), {}].map((fields) =>
    completedOn(-3, fields),
  );
  expect(summariseAcceptance(figuresOf({ earlier }))).toEqual([
    'Decided in this week, from earlier ones: 2 accepted, 1 discarded.',
  ]);
});

describe("a routine's changes", () => {
  const no = discarded(8);
  const shared = { ...no, change: { ...change, continuedBy: 'task-x' } };
  const unusedAfter = (history: [day: number, Partial<Task>?][], more = {}) => {
    const tasks = history.map(([day, fields]) => completedOn(day, { routineId: routine.id, change, ...fields }));
    const { unusedRoutines } = figuresOf({ earlier: tasks.reverse(), routines: [{ ...routine, ...more }] });
    return unusedRoutines.map(({ discarded, left }) => [discarded, left])[0];
  };

  test.each<[string, [number, Partial<Task>?][], [discarded: number, left: number] | undefined]>([
    [
      'two discarded',
      [
        [1, no],
        [2, no],
      ],
      undefined,
    ],
    [
      'three discarded',
      [
        [1, no],
        [2, no],
        [3, no],
      ],
      [3, 0],
    ],
    ['three left for a week', [[-1], [0], [1]], [0, 3]],
    ['three waiting, one for under a week', [[0], [1], [2]], undefined],
    ['discarded and left, then a fresh one', [[-1, no], [0], [1, no], [7]], [2, 1]],
    [
      'one accepted in between',
      [
        [1, no],
        [2, no],
        [3, accepted(8)],
        [4, no],
      ],
      undefined,
    ],
    [
      'three discarded since one was accepted',
      [
        [1, accepted(8)],
        [2, no],
        [3, no],
        [4, no],
      ],
      [3, 0],
    ],
    [
      'one discarded branch that three shared',
      [
        [1, shared],
        [2, shared],
        [3, no],
      ],
      undefined,
    ],
    ['an old one being revised', [[-1], [0], [1, { status: 'pending', revisions }]], undefined],
    ['a plain deliverable among them', [[-1], [0], [1, { change: undefined }]], undefined],
    ["another routine's among them", [[-1], [0], [1, { routineId: 'routine-b' }]], undefined],
  ])('with %s', (_, history, counts) => {
    expect(unusedAfter(history)).toEqual(counts);
  });

  test.each([{ pause: { reason: 'Paused.' } }, { prompt: 'Write better.' }])(
    'are not held against it after %o',
    (more) => {
      expect(unusedAfter([[-1], [0], [1]], more)).toBeUndefined();
    },
  );
});
