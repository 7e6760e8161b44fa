import { describe, expect, test } from 'vitest';
import { REAL_HOSTS } from '../support/hosts.ts';
import { deliverablesIn, sandbox } from '../support/sandbox.ts';
import { aweekTool, steps, writeFile } from '../support/scripted-model.ts';
import { clockedSandbox } from './clocked.ts';

describe.each(REAL_HOSTS)('in %s', (host) => {
  test('a task fails its check, fixes it in the same conversation and ends verified', async () => {
    const box = await sandbox({ host });
    box.model.script = steps(
      ({ prompt }) => ({
        calls: [writeFile(box.path(prompt.includes('sum.txt is missing') ? 'sum.txt' : 'wrong.txt'), '42')],
      }),
      'Done.',
    );
    await box.hire('adder');
    const command = 'test -f sum.txt || { echo "sum.txt" is missing >&2; exit 1; }';
    const id = await box.plan('adder', { verify: { command, files: ['sum.txt'] } });
    await box.tick();
    const { task, runs } = await box.aweek.tasks.show({ id });
    expect(task).toMatchObject({ status: 'completed', verified: true, attempts: 1 });
    expect(runs.map(({ check }) => check.passed)).toEqual([false, true]);
    expect(box.model.requests.at(-1).prompts).toHaveLength(2);
    expect((await box.cli(['calendar', '--list'])).stdout).toContain('verified');
  });
});

test('a file from an earlier run does not count, and the task fails with the output once its attempts are spent', async () => {
  const box = await clockedSandbox();
  box.write('report.md', 'From last week');
  const id = await box.plan('scout', {
    verify: { command: 'echo 3 tests failed; exit 1', files: ['report.md', 'log.md'] },
  });
  await box.workAt('06-01T08:01');
  const task = await box.task(id);
  expect(task).toMatchObject({ status: 'failed', cause: 'check-failed', attempts: 3 });
  expect(task.reason).toMatch(/report\.md is left from before.*log\.md was not made.*3 tests failed/s);
});

test("a file from the task's own earlier run counts, and one that other work wrote in between does not", async () => {
  const ask = aweekTool('ask_owner', { question: 'May I?' });
  const box = await clockedSandbox();
  box.model.script = (request) => steps(writeFile(box.path('own.md'), 'Mine'), ask, 'Waiting.')(request);
  const id = await box.plan('scout', { verify: { files: ['own.md', 'other.md'] } });
  await box.workAt('06-01T08:01');
  box.write('other.md', "Somebody else's");
  box.model.script = (request) =>
    request.prompt.includes('failed its check')
      ? steps(writeFile(box.path('other.md'), 'Mine'), 'Done.')(request)
      : 'Done.';
  await box.aweek.tasks.answer({ id, answer: 'Yes.' });
  await box.workAt('06-01T08:02');
  const { task, runs } = await box.aweek.tasks.show({ id });
  expect(runs[1].check.output).toBe('other.md is left from before: this task did not write it.');
  expect(task.verified).toBe(true);
});

test('fixing stays within the budget', async () => {
  const box = await clockedSandbox();
  await box.aweek.manage.configure({ agent: 'scout', weeklyTokenLimit: 100 });
  const id = await box.plan('scout', { verify: 'false' });
  await box.workAt('06-01T08:01');
  expect(box.model.requests).toHaveLength(1);
  expect((await box.task(id)).status).toBe('pending');
});

test("a task waits for another agent's, even an occurrence still to come, and gets its summary and files", async () => {
  const box = await clockedSandbox({
    script: steps(
      ({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/facts.md`, 'Facts')] }),
      aweekTool('report', { outcome: 'done', summary: 'Prices rose.' }),
      'Done.',
    ),
  });
  await box.hire('writer');
  await box.routine();
  const [first] = await box.week();
  const id = await box.plan('writer', { after: [first.id] });
  await box.workAt('06-01T08:30');
  expect((await box.aweek.tasks.show({ id })).why.reason).toContain(`comes after ${first.id}`);
  await box.workAt('06-01T09:00');
  expect(await box.outcomes()).toEqual(['completed', 'completed']);
  expect(box.prompts()[1]).toMatch(new RegExp(`scout, "Look": completed.\nPrices rose.\n.*${first.id}/facts.md`));
});

test('what comes after a failure is skipped with the reason, all down the chain, and a cycle is refused', async () => {
  const box = await clockedSandbox();
  await box.hire('writer');
  const first = await box.plan('scout', { title: 'Gather', gate: 'exit 2' });
  const second = await box.plan('writer', { title: 'Draft', after: [first] });
  const third = await box.plan('scout', { after: [second] });
  for (const after of [[third], [first]]) {
    const changes = [{ op: 'update' as const, id: first, set: { after } }];
    await expect(box.aweek.plan.adjust({ agent: 'scout', changes })).rejects.toMatchObject({ code: 'ECYCLE' });
  }
  await box.workAt('06-01T08:01');
  expect(await Promise.all([second, third].map(box.task))).toMatchObject([
    { status: 'skipped', reason: `It comes after "Gather" (${first}), which failed.` },
    { status: 'skipped', reason: `It comes after "Draft" (${second}), which was skipped.` },
  ]);
});
