// `completed` is true whatever the model does, on every CLI.
import { describe, expect, test } from 'vitest';
import { Project } from '../src/store/project.ts';
import { findTask } from '../src/store/records/tasks.ts';
import { HOSTS, REAL_HOSTS, runnerOf, useCompatibleEndpoint } from './support/hosts.ts';
import { deliverablesIn, eventually, type SandboxOptions, sandbox } from './support/sandbox.ts';
import { aweekTool, bash, readFile, report, type Script, steps, writeFile } from './support/scripted-model.ts';

async function ranOnce(options: SandboxOptions & { onReminder?: Script; task?: object; agent?: object }) {
  const box = await sandbox(options);
  if (options.onReminder) box.model.onReminder = options.onReminder;
  await box.hire('writer', options.agent);
  const id = await box.plan('writer', options.task);
  await box.tick();
  return { box, id, ...(await box.aweek.tasks.show({ id })) };
}

const AS_TEXT =
  '<function_calls><invoke name="report"><parameter name="outcome">done</parameter></invoke></function_calls>';

describe.each(HOSTS)('%s', (host) => {
  test('a model that says nothing and does nothing has met a transient fault, even with a check that passes', async () => {
    const { task, box } = await ranOnce({ host, script: () => ({}), task: { verify: 'true' } });
    expect(task).toMatchObject({ status: 'pending', cause: 'api-error', attempts: 1 });
    expect(box.model.reminders).toEqual([]);
  });

  test('one that gives up in prose is reminded in the same conversation, and its report decides', async () => {
    const { task, runs, box } = await ranOnce({
      host,
      script: () => 'I could not fix this; the tests still fail.',
      onReminder: steps(report('failed', 'The tests still fail.'), 'Reported.'),
    });
    expect(task).toMatchObject({ status: 'failed', cause: 'reported' });
    expect(box.model.reminders[0].prompts).toEqual([expect.stringContaining('Write the note.'), expect.any(String)]);
    expect(runs).toMatchObject([{ tokens: 330, estimated: false }]);
  });

  test('one that asks in prose can put its question to the owner when reminded', async () => {
    const { box } = await ranOnce({
      host,
      script: () => 'Which audience is it for?',
      onReminder: steps(aweekTool('ask_owner', { question: 'Which audience?' }), 'Asked.'),
    });
    expect((await box.aweek.inbox.list()).items).toMatchObject([{ kind: 'question', detail: 'Which audience?' }]);
  });

  test('one that prints its calls as text is reminded once, and is then unconfirmed', async () => {
    const { task, box } = await ranOnce({ host, script: () => AS_TEXT, onReminder: () => AS_TEXT });
    expect(task).toMatchObject({ status: 'completed', unconfirmed: true, verified: false });
    expect(box.model.reminders).toHaveLength(1);
  });

  test('a near miss in `report` is understood at once', async () => {
    const { task, box } = await ranOnce({ host, script: steps(aweekTool('report', { status: 'failure' }), 'Done.') });
    expect(task).toMatchObject({ status: 'failed', cause: 'reported' });
    expect(box.model.reminders).toEqual([]);
  });

  test('a conversation that the provider refuses is replaced on retry by a new one with a summary', async () => {
    const work = steps(
      { text: 'The outline is settled.', calls: [readFile('data.txt')] },
      report('done', 'Read.'),
      'Done.',
    );
    const box = await sandbox({
      host,
      script: (request) =>
        JSON.stringify(request.messages).includes('POISON') ? { status: 400, message: 'Bad image' } : work(request),
    });
    box.write('data.txt', 'POISON');
    await box.hire('writer');
    const id = await box.plan('writer');
    await box.tick();
    expect(await box.task(id)).toMatchObject({ status: 'failed', reason: expect.stringContaining('Bad image') });
    box.write('data.txt', 'Fixed');
    await box.aweek.tasks.retry({ id });
    await box.tick();
    expect(await box.task(id)).toMatchObject({ status: 'completed' });
    expect(box.model.requests.at(-1).prompts).toEqual([
      expect.stringMatching(/The outline is settled[\s\S]*Write the note/),
    ]);
  });

  test('answers that keep breaking off spend attempts', async () => {
    const box = await sandbox({ host });
    await box.hire('writer');
    const id = await box.plan('writer');
    // A CLI that has yet to read the answer's start when the line drops cannot tell that from being offline.
    const hasBegun = () => eventually(() => findTask(new Project(box.dir), id)?.conversation);
    box.model.script = () => ({ text: ['Half', hasBegun()], stop: 'dropped' });
    await box.tick();
    expect(await box.task(id)).toMatchObject({ status: 'pending', cause: 'api-error', attempts: 1 });
    expect((await box.aweek.summary.team()).outages).toEqual([]);
  });
});

test.each(REAL_HOSTS.filter((host) => runnerOf(host) === 'opencode'))(
  '%s runs a task against an OpenAI-compatible endpoint, which gets plain schemas',
  async (host) => {
    const note: Script = ({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/note.md`, 'Hello')] });
    const box = await sandbox({ host, script: steps(note, report('done', 'Written.'), 'Done.') });
    useCompatibleEndpoint(box.home, box.model.url, 'qwen3');
    await box.hire('writer', { model: 'local/qwen3' });
    const id = await box.plan('writer', { verify: { files: ['note.md'] } });
    await box.tick();
    const { task, runs } = await box.aweek.tasks.show({ id });
    expect([task.verified, runs[0].summary, runs[0].tokens]).toEqual([true, 'Written.', 330]);
    const ours = box.model.requests[0].body.tools.filter((tool) => tool.function.name.startsWith('aweek_'));
    expect(ours.map((tool) => tool.function.name)).toContain('aweek_report');
    expect(JSON.stringify(ours)).not.toMatch(/"(pattern|maxLength|expected)"|submit_plan|distil/);
  },
);

test.each(REAL_HOSTS)('on %s a command that keeps printing is a sign of life', async (host) => {
  // Claude Code tells of a running command every 30 s.
  const [maxSilenceSec, seconds] = host === 'claude' ? [40, 45] : [15, 20];
  const script = steps(bash(`for n in $(seq ${seconds}); do echo $n; sleep 1; done`), report('done', 'Ran.'), 'Done.');
  const { task } = await ranOnce({ host, script, config: { maxSilenceSec }, agent: { access: 'shell' } });
  expect(task).toMatchObject({ status: 'completed', attempts: 0 });
});

test("a hook of the owner's that blocks the prompt blocks the task, with its reason", async () => {
  const box = await sandbox({ host: 'claude' });
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo Not on Sundays >&2; exit 2' }] }] };
  box.write('.claude/settings.json', JSON.stringify({ hooks }));
  await box.hire('writer');
  const id = await box.plan('writer');
  await box.tick();
  expect(await box.task(id)).toMatchObject({ status: 'blocked', reason: expect.stringContaining('Not on Sundays') });
});

test('an unconfirmed task says so in the inbox, the calendar and the review, until the owner confirms it', async () => {
  const { box, id } = await ranOnce({ script: () => 'I think that is all.' });
  for (const command of ['inbox', 'calendar', 'review'])
    expect((await box.cli([command])).stdout).toContain('unconfirmed');
  expect((await box.aweek.runs.list()).runs).toMatchObject([{ summary: 'I think that is all.' }]);
  await box.aweek.tasks.setStatus({ id, status: 'completed' });
  expect((await box.aweek.inbox.list()).items).toEqual([]);
});

test.each([
  [{ outcome: 'Success', message: 'Shipped.' }, 'completed', undefined],
  [{ success: false, error: 'No source.' }, 'failed', undefined],
  [{ result: 'stuck', summary: 'No access.', files: [] }, 'blocked', undefined],
  [{ outcome: 'failed', status: 'tests still red' }, 'failed', undefined],
  [{ success: 'false' }, 'failed', undefined],
  [{ status: 'incomplete' }, 'failed', undefined],
  [{ outcome: 'not_done' }, 'failed', undefined],
  [{ outcome: 'done', status: 'half of it' }, 'completed', true],
  [{ outcome: 'partial', summary: 'Half.' }, 'completed', true],
  [{ outcome: 'done', status: 'failed', summary: 'Both.' }, 'completed', true],
])('report(%j) leaves the task %s, unconfirmed: %s', async (input, status, unconfirmed) => {
  const { task } = await ranOnce({ script: steps(aweekTool('report', input), 'Done.') });
  expect([task.status, task.unconfirmed]).toEqual([status, unconfirmed]);
});

test.each([
  [{ options: ['Red', 'Blue'], question: 'Which?' }, 'Which?\nRed\nBlue'],
  [{ question: 'Which?', context: 'For the logo.' }, 'Which?\nFor the logo.'],
  [{ questions: [{ question: 'Which?', options: [{ label: 'Red' }], multiSelect: false }] }, 'Which?\nRed'],
])('ask_owner(%j) reaches the owner whole', async (input, question) => {
  const { task } = await ranOnce({ script: steps(aweekTool('ask_owner', input), 'Asked.') });
  expect(task).toMatchObject({ status: 'blocked', questions: [{ question }] });
});

test('a reminder that is cut short by a fault leaves the task unfinished', async () => {
  const { task } = await ranOnce({ script: () => 'Half way there.', onReminder: () => ({ status: 529 }) });
  expect(task).toMatchObject({ status: 'pending', cause: 'api-error', attempts: 1 });
});

test('work that is reported done after a refusal shows the refusal and its grant', async () => {
  const { box, why } = await ranOnce({ script: steps(bash('npm run deploy'), report('done', 'Deployed.'), 'Done.') });
  expect(why.reason).toContain('It was refused permission to run npm run deploy.');
  expect((await box.aweek.inbox.list()).items).toMatchObject([
    { kind: 'refused', grants: ["aweek agent writer --allow 'npm run deploy'"] },
  ]);
});

test('after a refusal and with no report, the check decides', async () => {
  const script = steps(bash('ls'), writeFile('out.md', 'Text'), 'Done.');
  const { task, box } = await ranOnce({ script, task: { verify: { files: ['out.md'] } } });
  expect(task).toMatchObject({ status: 'completed', verified: true });
  expect([task.unconfirmed, box.model.reminders, (await box.aweek.inbox.list()).items]).toEqual([undefined, [], []]);
});

test.each([
  ['out.md', ': > out.md', 'out.md is empty.'],
  ['out.md', 'echo > out.md', 'out.md is empty.'],
  ['out.md', 'mkdir -p out.md; echo a > out.md/a', 'out.md is a folder'],
  ['site/', 'mkdir -p site', 'site/ is not a folder with anything in it.'],
  ['site/', 'mkdir -p site; echo > site/a', 'site/ is not a folder with anything in it.'],
  ['site/', 'mkdir -p site; echo a > site/a', undefined],
])('--produces %s after `%s`: %s', async (file, command, flaw) => {
  const script = steps(bash(command), 'Done.');
  const { runs } = await ranOnce({ script, task: { verify: { files: [file] } }, agent: { access: 'shell' } });
  expect(runs[0].check).toEqual({ passed: !flaw, output: expect.stringContaining(flaw ?? '') });
});

test.each([
  ['echo new > site/docs/a.html', true],
  ['echo new > site/docs/b.html', true],
  ['touch site/empty', false],
])('--produces site/, which held a file before `%s`, passes: %s', async (command, passed) => {
  const box = await sandbox({ script: steps(bash(command), 'Done.') });
  box.write('site/docs/a.html', 'The old page.');
  await box.hire('writer', { access: 'shell' });
  const id = await box.plan('writer', { verify: { files: ['site/'] } });
  await box.tick();
  expect((await box.aweek.tasks.show({ id })).runs[0].check.passed).toBe(passed);
});

const LONG = Array.from({ length: 400 }, (_, line) => `Line ${line} of the answer, about finding${line}.`).join('\n');

test.each([
  ['as the last message', steps(LONG)],
  ['beside the report', steps({ text: LONG, calls: [report('done', 'See above.')] }, 'Done.')],
  ['as the summary', steps(report('done', LONG), 'Done.')],
  ['before a last look', steps({ text: LONG, calls: [readFile('a.txt')] }, report('done', 'See above.'), 'Done.')],
  [
    'after the reminder',
    steps('I will write it up.'),
    steps({ text: LONG, calls: [report('done', 'Above.')] }, 'Done.'),
  ],
])('a long answer %s is saved whole, and can be searched', async (_name, script, onReminder?: Script) => {
  const { box, runs } = await ranOnce({ script, onReminder });
  expect(runs[0].files).toEqual([expect.stringMatching(/answer\.md$/)]);
  expect(box.read(runs[0].files[0])).toContain(LONG);
  expect(JSON.stringify(await box.aweek.memory.search({ query: 'finding399' }))).toContain('answer.md');
});

test('`retry --fresh` starts a new conversation with a summary of the old', async () => {
  const { box, id } = await ranOnce({
    script: steps({ text: 'Tried the API.', calls: [report('failed', 'No luck.')] }, 'Done.'),
  });
  await box.cli(['retry', id, '--fresh']);
  await box.tick();
  expect(box.model.requests.at(-1).prompts).toEqual([expect.stringContaining('You said: Tried the API.')]);
});
