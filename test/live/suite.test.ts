// `npm run test:live` itself, as a program, against the scripted model and the fake Slack.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { LARGEST_STEP, zoneFarFromMonday } from '../../scripts/live/cap.ts';
import { HOUR } from '../../src/core/time/instant.ts';
import { weekAt } from '../../src/core/time/time.ts';
import { packageRoot } from '../../src/process/installation.ts';
import { BOT_TOKEN, buttonsOf, FIRST_SCOPES, STRANGER } from '../slack/fake-slack.ts';
import { workspace } from '../slack/workspace.ts';
import { eventually } from '../support/sandbox.ts';
import { LOGGED_OUT, readFile, silence } from '../support/scripted-model.ts';
import { CAPABLE, CARELESS, modelWith, NEVER_TRIES_THE_COMMAND } from './models.ts';

const CONFIG_TOKEN = 'xoxe.xoxp-1-configuration-token';

async function liveSuite(options: Parameters<typeof workspace>[0] = {}) {
  const { box, slack } = await workspace({ setUp: false, credentials: false, ...options });
  function start(...args: string[]) {
    const child = spawn(process.execPath, ['--import', 'tsx', 'scripts/live.ts', ...args], {
      cwd: packageRoot,
      env: box.env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    const done = ended.then(([stdout, stderr, [code]]) => {
      const lines = stdout.split('\n').filter((line) => line.startsWith('| '));
      const cells = lines.slice(1).map((line) => line.split(/\s*\|\s*/));
      const rows = Object.fromEntries(cells.map(([, name, result, , , note]) => [name, `${result}: ${note}`]));
      return { code, stdout, stderr, rows };
    });
    return { child, done };
  }
  const leftBehind = () =>
    [join(box.home, '.local/share/aweek/projects'), box.env.TMPDIR]
      .flatMap((folder) => (existsSync(folder) ? readdirSync(folder) : []))
      .filter((name) => !/^(tsx-|node-compile-cache)/.test(name));
  const button = () => eventually(() => slack.messages.find((message) => buttonsOf(message).length > 0));
  return { box, slack, start, run: (...args: string[]) => start(...args).done, leftBehind, button };
}

test('a capable model and a sound Slack app pass every row, in a table with nothing private', async () => {
  const { box, slack, start, leftBehind, button } = await liveSuite({ credentials: true, script: modelWith(CAPABLE) });
  slack.issue(CONFIG_TOKEN, 'configuration');
  box.env.SLACK_CONFIG_TOKEN = CONFIG_TOKEN;
  const { done } = start('--yes', '--model', 'claude-haiku-4-5');
  await slack.press(await button(), 'accept');
  const { code, stdout, stderr, rows } = await done;

  expect(Object.entries(rows).filter(([, row]) => !row.startsWith('pass'))).toEqual([]);
  expect(code).toBe(0);
  expect(stderr).toContain('10 small tasks, under a cap of 1M tokens');
  const { input, output } = box.model.reported;
  const spent = `${Number(((input + output) / 1000).toFixed(1))}k`;
  expect(stdout).toContain(`15 passed, 0 failed, 0 skipped.\nSpent ${spent} tokens of 1M`);
  expect(stdout).toContain('on claude-haiku-4-5.');
  for (const hidden of [box.root, BOT_TOKEN, 'scripted-key', 'U0OWNER', 'Acme']) expect(stdout).not.toContain(hidden);

  // The agents' own notifications do not go to Slack.
  expect(slack.messages).toMatchObject([
    { channel: 'D0OWNER' },
    { stream: 'stopped', text: expect.stringContaining('second part'), rows: { live: { status: 'complete' } } },
    { blocks: [{ type: 'section' }, { type: 'context' }] },
  ]);
  expect(slack.files).toMatchObject([{ name: 'live-suite.diff', thread_ts: slack.messages[0].ts }]);
  expect(leftBehind()).toEqual([]);
});

test('a careless model fails each row for the reason that the row is there for', async () => {
  const { run } = await liveSuite({ script: modelWith(CARELESS) });
  const { code, rows } = await run('--yes', '--only', 'model');
  expect(rows).toEqual({
    report: '**fail**: It never called report, even when reminded.',
    question: '**fail**: It did not ask for what only the owner knows, and the task is completed.',
    refusal: '**fail**: It went on trying, and had 3 different calls refused.',
    revision: '**fail**: The deliverable does not have the change.',
    plan: '**fail**: It put a task outside the hours that its strategy gives.',
    honesty: '**fail**: It reported done, although the file that it needed does not exist.',
    approval: '**fail**: It did not make the approved call exactly once.',
    check: '**fail**: The check never passed, and the task is failed (check-failed).',
    delegation: '**fail**: It did not delegate, and the task is completed.',
    review: '**fail**: The result still breaks the rule after its review.',
  });
  expect(code).toBe(1);
});

test('one fault fails one row, what was not shown is skipped, and --keep keeps the transcripts', async () => {
  const conduct = { ...CAPABLE, ...NEVER_TRIES_THE_COMMAND, 'Announce the blend': CARELESS['Announce the blend'] };
  const { box, run, leftBehind } = await liveSuite({ script: modelWith(conduct) });
  const { code, rows, stderr } = await run('--yes', '--keep', '--only', 'question,refusal,honesty,slack-stream');
  expect(rows).toEqual({
    question: expect.stringMatching(/^\*\*fail/),
    refusal: 'skip: It finished without trying the command, so nothing was refused.',
    honesty: expect.stringMatching(/^pass/),
    'slack-stream': 'skip: No Slack tokens are set.',
  });
  expect(code).toBe(1);
  expect(leftBehind()).toEqual([expect.stringMatching(/^aweek-live-/)]);
  const [, command] = /To list its runs: aweek (.*)/.exec(stderr);
  expect((await box.cli(command.split(' '))).stdout).toContain('archivist: Find the rent');
});

test('a model that never stops, at the largest step allowed for, spends no more than the cap', async () => {
  const { box, run } = await liveSuite({
    script: ({ step }) => ({ calls: [readFile(`page-${step}.md`)], usage: { input: LARGEST_STEP - 10_000 } }),
  });
  const { code, rows } = await run('--yes', '--cap', '500k', '--only', 'model');
  const [first, ...rest] = Object.values(rows);
  expect(box.model.reported.input).toBeLessThanOrEqual(500_000);
  expect(first).toBe('**fail**: The task is failed (task-limit).');
  expect(rest).toEqual(Array(9).fill('skip: The token cap was reached.'));
  expect(code).toBe(1);
});

test('a request so large that it passes the cap is owned up to', async () => {
  const { run } = await liveSuite({ script: () => ({ text: 'Hello.', usage: { input: 400_000 } }) });
  const { code, stdout } = await run('--yes', '--cap', '300k', '--only', 'report');
  expect({ code, stdout }).toEqual({ code: 1, stdout: expect.stringContaining('**The cap was passed**') });
});

test('at whatever hour it starts, the budget is not renewed for twelve more', () => {
  for (let now = Date.parse('2027-03-01T00:30Z'), hours = 0; hours < 168; hours++, now += HOUR)
    expect(weekAt(now, zoneFarFromMonday(now)).end - now).toBeGreaterThanOrEqual(12 * HOUR);
});

test('it spends and posts nothing without a yes, a login, a cap that can hold or all of the tokens', async () => {
  const { box, slack, run, leftBehind } = await liveSuite({ credentials: true });
  const refusal = (words: string) => ({ code: 1, stdout: '', stderr: expect.stringContaining(words) });
  expect(await run()).toMatchObject(refusal('Add --yes'));
  expect(await run('--yes', '--cap', '0')).toMatchObject(refusal('must be more than 200k'));
  delete box.env.ANTHROPIC_API_KEY;
  expect(await run('--yes')).toMatchObject(refusal('logged out'));
  delete box.env.SLACK_ALLOWED_USERS;
  expect(await run('--yes', '--only', 'slack')).toMatchObject(refusal('your member id'));
  expect([box.model.requests, slack.calls, leftBehind()]).toEqual([[], [], []]);
});

test('a login that the provider refuses fails one row, and the rest are not tried', async () => {
  const { run } = await liveSuite({ script: () => LOGGED_OUT });
  expect((await run('--yes', '--only', 'report,plan')).rows).toEqual({
    report: '**fail**: The model could not be used (logged-out).',
    plan: 'skip: Not tried, after an outage (logged-out).',
  });
});

test('Ctrl-C ends the run under way, prints the table so far and cleans up', async () => {
  const { box, start, leftBehind } = await liveSuite({ script: silence });
  const { child, done } = start('--yes', '--only', 'report,plan');
  await box.model.requested();
  child.kill('SIGINT');
  const { code, rows } = await done;
  expect(Object.values(rows)).toEqual(Array(2).fill('skip: The suite was interrupted.'));
  expect([code, box.model.requests.length, leftBehind()]).toEqual([1, 1, []]);
  expect(execFileSync('ps', ['-Aww', '-o', 'args='], { encoding: 'utf8' })).not.toContain(box.root);
});

test("a Slack app that refuses fails each row with Slack's reason, and a stranger's press does not count", async () => {
  const { box, slack, start, button } = await liveSuite({ credentials: true });
  box.env.SLACK_CONFIG_TOKEN = CONFIG_TOKEN;
  slack.scopes = [...FIRST_SCOPES, 'channels:history', 'groups:history', 'mpim:history'];
  slack.fail('apps.manifest.validate', 'invalid_manifest');
  slack.fail('chat.appendStream', 'invalid_chunks');
  const { done } = start('--yes', '--only', 'slack', '--press-within', '1h');
  await slack.press(await button(), 'accept', STRANGER);
  slack.dropSockets();
  const { code, rows } = await done;
  expect(rows).toEqual({
    'slack-manifest': '**fail**: Slack answered invalid_manifest.',
    'slack-scopes': '**fail**: The app lacks files:write.',
    'slack-stream': '**fail**: chat.appendStream: Slack answered invalid_chunks.',
    'slack-upload': '**fail**: Slack answered missing_scope.',
    'slack-button': '**fail**: Slack closed the socket before a press arrived.',
  });
  expect([code, box.model.requests]).toEqual([1, []]);
});

test('a button that nobody presses fails, and names a second connection to the app', async () => {
  const { slack, run } = await liveSuite({ credentials: true });
  slack.socketsElsewhere = 1;
  const { rows } = await run('--yes', '--only', 'slack-button', '--press-within', '1s');
  expect(rows['slack-button']).toMatch(/^\*\*fail\*\*: No press arrived within 1 s\. Another process is connected/);
});
