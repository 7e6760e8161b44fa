import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { eventually, sandbox } from '../support/sandbox.ts';
import {
  aweekTool,
  bash,
  LOGGED_OUT,
  report,
  reportsDone,
  silence,
  steps,
  writeFile,
} from '../support/scripted-model.ts';
import { json, offered, refused, type } from './typing.ts';

/** A reply that the model gives only once the test lets it. */
function held<Reply>(reply: Reply) {
  let release = () => {};
  const released = new Promise<Reply>((resolve) => (release = () => resolve(reply)));
  return { script: () => released, release };
}

test('run streams a job as it goes, and every view tells verified from merely finished', async () => {
  const last = held('The note is written.');
  const box = await sandbox({ script: steps({ text: 'I begin.', calls: [writeFile('note.md', 'Hi')] }, last.script) });
  await box.hire('writer');
  const running = box.start(['run', 'writer', 'Checked', '--produces', 'note.md']);
  await eventually(() => /I begin\.\n● Write .*note\.md/.test(running.output.stdout));
  last.release();
  const { code, stdout } = await running.done;
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /The note is written\.\nThe check passed\.\n\n★ verified +\d+ s, 220 tokens.*\nFiles +note\.md/,
  );

  box.model.script = steps(writeFile('note.md', 'Hi'), report('done', 'Written.'), 'The note is written.');
  const { task, runs } = await json(box, 'run writer Unchecked');
  for (const view of ['calendar', 'logs', 'summary writer']) {
    const shown = await type(box, view);
    expect(shown).toMatch(/★ verified +(writer: )?Checked/);
    expect(shown).toMatch(/✓ completed +(writer: )?Unchecked/);
  }
  expect(await type(box, 'summary')).toMatch(/Done +Verified.*\nwriter +idle +2\/2 +1 +0 /);
  expect(await type(box, `why ${task.id}`)).toMatch(/finished\sbut\snot\sverified/);
  expect(await type(box, `logs ${runs[0].id} --full`)).toMatch(/> Unchecked[\s\S]*"content": "Hi"/);
  expect((await json(box, `logs ${task.id}`)).runs[0].entries.at(-1).text).toBe('The note is written.');
});

test('run waits for a busy agent, fails for a paused one, and is cancelled by Ctrl-C', async () => {
  const box = await sandbox({ script: (request) => (request.prompt.includes('Forever') ? silence(request) : 'Done.') });
  await box.hire('writer');
  const first = box.start(['run', 'writer', 'Forever']);
  await eventually(() => box.model.requests.length === 1);
  const second = box.start(['run', 'writer', 'Quick']);
  await eventually(() => second.output.stderr.includes('queued behind other work'));
  first.child.kill('SIGINT');
  expect(await first.done).toMatchObject({ code: 130, stdout: expect.stringContaining('cancelled') });
  expect(await second.done).toMatchObject({ code: 0, stdout: expect.stringContaining('? unconfirmed') });

  await box.aweek.manage.pause({ agent: 'writer' });
  const { code, stdout } = await box.cli(['run', 'writer', 'Later']);
  const [resume, cancel] = offered(stdout);
  expect([code, resume]).toEqual([1, 'aweek resume writer']);
  expect(await refused(box, cancel)).toContain('This cancels "Later"');
  expect(await type(box, `${cancel} --yes`)).toContain('- skipped');
});

test('what the inbox offers gets a question and a refused command going again', async () => {
  const scripts = {
    Ask: steps(aweekTool('ask_owner', { question: 'Red or blue?' }), 'Waiting.'),
    Touch: steps(bash('touch "a b"'), 'Tried.'),
  };
  const box = await sandbox({
    script: (request) => scripts[request.prompt.includes('Ask me') ? 'Ask' : 'Touch'](request),
  });
  await box.hire('writer');
  expect(await type(box, 'delegate writer "Ask me" --priority high')).toContain('Sent to writer.');
  await type(box, 'delegate writer --prompt-file -', { stdin: 'Touch it' });
  expect(await type(box, 'heartbeat --dry-run')).toMatch(/start +writer: Ask me[\s\S]*wait +writer: Touch it/);
  expect(box.model.requests).toEqual([]);
  expect(await type(box, 'heartbeat --wait')).toMatch(/! blocked +writer: Ask me[\s\S]*! blocked +writer: Touch it/);

  expect(await type(box, 'notifications --read')).toContain('Red or blue?');
  expect(await type(box, 'notifications')).toBe('No unread notifications.\n');
  const inbox = await type(box, 'inbox');
  expect(inbox).toContain('writer asks: Ask me\n  │ Red or blue?');
  const [answer, grant, retry] = offered(inbox);
  expect(offered(await type(box, retry.replace('retry', 'why')))).toEqual([grant, retry]);
  expect(offered(await type(box, 'why writer'))).toEqual(expect.arrayContaining([answer, grant, retry]));
  expect(await type(box, retry.replace('retry', 'open'))).toMatch(/^cd \S+ && claude --resume/);
  for (const line of [`${answer} 'Blue, please'`, `${grant} --yes`, retry]) await type(box, line);

  box.model.onReminder = reportsDone;
  box.model.script = (request) => (request.prompt.includes('Blue, please') ? 'Blue.' : scripts.Touch(request));
  expect((await json(box, 'heartbeat --wait')).runs).toMatchObject([
    { outcome: 'completed' },
    { outcome: 'completed' },
  ]);
  expect(box.read('a b')).toBe('');
  expect(await type(box, 'inbox')).toBe('Nothing waits for you.\n');
});

test('logs -f follows a task until it ends, and worktrees lists what it left', async () => {
  const box = await sandbox({ script: steps(writeFile('left.md', 'Hi'), report('done', 'Left.'), 'Finished.') });
  for (const line of ['init -q', '-c user.name=Owner -c user.email=owner@example.com commit -q --allow-empty -m Start'])
    execFileSync('git', line.split(' '), { cwd: box.dir, env: box.env });
  // What git ignores is in no commit, so its worktree stays.
  box.write('.git/info/exclude', 'left.md\n');
  await box.hire('writer');
  const id = await box.plan('writer', { isolation: 'worktree' });
  const [task, team] = [box.start(['logs', id, '-f']), box.start(['logs', '-f', '--json'])];
  await eventually(() => task.output.stderr.includes('It is due'));
  await box.tick();
  expect(await task.done).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Finished\.\n\n✓ completed[\s\S]*Branch +aweek\/writer/),
  });
  await eventually(() => team.output.stdout.includes('Finished.'));
  expect(JSON.parse(team.output.stdout.trim().split('\n').at(-1) ?? '')).toMatchObject({
    type: 'text',
    text: 'Finished.',
  });
  expect(await type(box, 'worktrees')).toMatch(new RegExp(`aweek/writer/${id}\n.*\n.*uncommitted work`));
});

test("no view lets an agent's text reach the terminal as an escape", async () => {
  const text = 'be\x1b]0;title\x07\x1b[2J\x9b31m\r\b\u202efore';
  const script = steps({ text, calls: [bash(`echo ${text}`), aweekTool('ask_owner', { question: text })] }, text);
  const box = await sandbox({ script });
  await box.hire('writer', { description: text });
  const id = await box.plan('writer', { title: text, prompt: text, verify: `true ${text}` });
  const views = [
    'heartbeat --wait',
    'summary writer',
    'query',
    'hire',
    'calendar',
    'plan show writer',
    'inbox',
    'notifications',
  ];
  for (const view of [...views, `why ${id}`, 'logs', `logs ${id} --full`, `why ${id} --json`, `cancel ${id}`]) {
    const { stdout, stderr } = await box.cli(view.split(' '));
    expect(stdout + stderr, view).toContain('fore');
    expect(stdout + stderr, view).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
  }
});

test('run says so and ends when the CLI is logged out', async () => {
  const box = await sandbox({ script: () => LOGGED_OUT });
  await box.hire('writer');
  expect(await box.cli(['run', 'writer', 'Write.'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/logged out[\s\S]*still has the job queued/),
  });
});
