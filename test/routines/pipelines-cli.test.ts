import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { newsroom } from './newsroom.ts';

async function threeStages() {
  const desk = newsroom();
  const box = await sandbox({ script: desk.script });
  for (const agent of ['researcher', 'writer']) await box.hire(agent);
  const say = async (...words: string[]) => {
    const { code, stdout, stderr } = await box.cli(words);
    return { code, text: `${stdout}${stderr}`.replace(/\s+/g, ' '), json: () => JSON.parse(stdout) };
  };
  await say('routines', 'add', 'researcher', 'Do Research.', '--title', 'Research', '--every', '1w');
  await say('routines', 'add', 'writer', 'Do Write.', '--title', 'Write', '--after', 'research');
  await say('routines', 'add', 'researcher', 'Do Edit.', '--title', 'Edit', '--after', 'Write');
  return { ...box, desk, say };
}

test('a pipeline is tried with no heartbeat, and its latest deliverables keep their path through a restore', async () => {
  const { say, desk, path } = await threeStages();
  expect((await say('routines')).text).toContain('after "Write"');
  expect((await say('calendar', '--week', 'next', '--list')).text).toMatch(
    /Research.*↳ writer: Write.*↳ researcher: Edit/,
  );
  const early = await say('routines', 'run', 'Write');
  expect(early.text).toContain('"Write" follows "Research", which has no result to give it.');

  expect((await say('routines', 'run', 'Research')).code).toBe(0);
  expect(desk.done).toEqual(['Research', 'Write', 'Edit']);
  expect(desk.prompts.get('Edit 1')).toMatch(/Research 1.*Research\.md.*Write 1.*Write\.md/s);

  const latest = /Latest:? (\S+)/.exec((await say('routines', 'show', 'Write')).text)?.[1];
  const letter = () => readFileSync(path(`${latest}/Write.md`), 'utf8');
  expect(letter()).toBe('Write 1');
  const again = (await say('routines', 'run', 'Write', '--alone', '--json')).json();
  expect(again).toMatchObject({ task: { status: 'completed' }, stages: [] });
  expect(desk.prompts.get('Write 2')).toContain('Research 1');
  expect(letter()).toBe('Write 2');

  expect((await say('backup')).text).not.toContain('is a link');
  rmSync(path('.aweek'), { recursive: true });
  expect((await say('restore', '--yes')).code).toBe(0);
  expect(letter()).toBe('Write 2');
});

test('a failed stage explains the rest, and retrying it lets them run', async () => {
  const { say, desk, tick } = await threeStages();
  desk.failing.add('Research');
  const tried = await say('routines', 'run', 'Research', '--json');
  const { task, stages } = tried.json();
  expect([tried.code, task.status, stages[0].status, stages[1].status]).toEqual([1, 'failed', 'skipped', 'skipped']);
  const why = await say('why', stages[1].id);
  expect(why.text).toMatch(
    new RegExp(`stopped at "Research" of researcher.*The source is down.*aweek retry ${task.id}`),
  );
  expect((await say('retry', stages[1].id)).text).toContain(`Run \`aweek retry ${task.id}\``);
  desk.failing.clear();
  await say('retry', task.id);
  await tick();
  expect(desk.done).toEqual(['Research', 'Write', 'Edit']);
});

test('a model is set, shown and cleared, and a pause is given an end', async () => {
  const { say } = await threeStages();
  expect((await say('routines', 'edit', 'Edit', '--model', 'acme/small')).text).toMatch(/Model:? acme\/small/);
  await say('routines', 'edit', 'Edit', '--model', 'none');
  expect((await say('routines', 'show', 'Edit', '--json')).json().routine).not.toHaveProperty('model');
  const { task } = (await say('delegate', 'writer', 'Do Notes.', '--model', 'acme/small', '--json')).json();
  expect(task.model).toBe('acme/small');
  const paused = await say('routines', 'pause', 'Write', '--until', '2099-01-05 09:00');
  expect(paused.text).toMatch(/"Write" is paused until Mon 2099-01-05 09:00.*does not run without it: "Edit"/);
});
