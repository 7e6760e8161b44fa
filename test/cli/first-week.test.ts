// What a newcomer meets between hiring a starter and reading its first result.
import { expect, test } from 'vitest';
import { deliverablesIn, sandbox } from '../support/sandbox.ts';
import { report, steps, writeFile } from '../support/scripted-model.ts';
import { offered, refused, type } from './typing.ts';

const MONDAY = '2027-01-11T08:00:00Z';

test('hiring a starter offers each strategy, and the routine that starts its pipeline', async () => {
  const box = await sandbox();
  const { stdout } = await box.cli(['hire', '--template', 'newsroom', '--yes']);
  const { routines } = await box.aweek.routines.list();
  expect(offered(stdout)).toEqual([
    'aweek service install',
    ...['columnist', 'editor', 'reporter'].map((agent) => `aweek plan strategy ${agent} --edit`),
    'aweek calendar --week next',
    `aweek routines run ${routines.find(({ agent }) => agent === 'reporter').id}`,
  ]);
});

test("a routine's latest result is shown by its title or its id", async () => {
  const box = await sandbox();
  await box.hire('writer');
  const { routine } = await box.aweek.routines.add({ agent: 'writer', title: 'The brief', prompt: 'Go.', every: '1d' });
  for (const text of ['Old news.', 'Fresh news.']) {
    box.model.script = steps(
      ({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/brief.md`, text), report('done', 'Saved.')] }),
      'Done.',
    );
    expect((await box.cli(['routines', 'run', routine.id])).code).toBe(0);
  }
  for (const name of ['the brief', routine.id]) expect((await box.cli(['show', name])).stdout).toContain('Fresh news.');
  expect(await refused(box, 'show "The breif"')).toContain('Did you mean "The brief"?');
  expect(await refused(box, 'show writer')).toContain('There is no task "writer"');
});

test("on a team's first Monday, the empty review of last week leads to this one", async () => {
  const box = await sandbox({ now: MONDAY });
  expect(offered(await type(box, 'review'))).toEqual(['aweek review --week this']);
  expect(offered(await type(box, 'review --week last'))).toEqual([]);
});
