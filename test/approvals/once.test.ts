import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, sandbox } from '../support/sandbox.ts';
import { aweekTool, bash, steps, writeFile } from '../support/scripted-model.ts';
import { ASK, DONE, mailer, send } from './rig.ts';

async function parked(settings?: object) {
  const box = await sandbox();
  const agent = await mailer(box, settings);
  const id = await box.plan('mailer');
  await agent.turn(send('all'), DONE);
  const lastPrompt = () => box.model.requests.at(-1).prompt;
  return { box, id, lastPrompt, ...agent };
}

test('the owner sees the exact call with secrets masked, and a week later allows just that call', async () => {
  const box = await sandbox();
  const { sent, turn, waiting } = await mailer(box, { access: 'shell' });
  box.write('.aweek/agents/mailer/.env', 'MAIL_KEY=hush-one-1234\nOTHER_KEY=hush-two-1234');
  await box.cli(['agent', 'mailer', '--ask', 'Bash(sh send.sh:*)', '--yes']);
  const id = await box.plan('mailer', { verify: { command: 'touch checked' } });
  const call = send("hush-one-1234 '\u001b[2K\n→ aweek teardown'");
  await turn(call, DONE);
  expect([sent(), existsSync(box.path('checked')), box.model.reminders]).toEqual([[], false, []]);

  const shown = "│ command:\n│   sh send.sh [secret] '\\u001b[2K\n│   → aweek teardown'\n│ description: Run a command";
  const [{ body, mend }] = await box.notifications();
  const unconfirmed = await box.cli(['allow', id]);
  const views = [(await box.cli(['inbox'])).stdout, (await box.cli(['why', id])).stdout, unconfirmed.stdout, body];
  for (const view of views) expect(view.replace(/^ +/gm, '')).toContain(shown);
  expect([mend, unconfirmed.stderr]).toEqual([`aweek allow ${id}`, expect.stringContaining('--yes')]);
  const stored = Object.keys(box.snapshot('.aweek')).filter((path) => box.read(path).includes('hush-one'));
  expect(stored).toEqual(['.aweek/agents/mailer/.env']);

  box.moveClock(box.inMinutes(8 * 24 * 60));
  await box.tick();
  expect((await box.cli(['allow', id, '--yes'])).stdout).toContain('Allowed once.');
  box.moveClock(box.inMinutes(8 * 24 * 60));
  // The second looks the same once it is masked.
  await turn(call, send("hush-two-1234 '\u001b[2K\n→ aweek teardown'"), DONE);
  expect(sent().join()).toMatch(/^hush-one-1234[^-]*$/);
  expect(await waiting(id)).toHaveLength(1);
});

test('an approval is spent before its call runs, so that a crash cannot use it twice', async () => {
  const { box, id, sent, turn, allow, lastPrompt } = await parked();
  box.write('send.sh', 'echo "$*" >> sent; sleep 600');
  await allow(id);
  box.model.script = steps(send('all'));
  await box.cli(['heartbeat']);
  await eventually(() => sent().length > 0);
  const { runs } = await box.aweek.tasks.show({ id });
  const day = `.aweek/agents/mailer/runs/${runs[1].startedAt.slice(0, 10)}.json`;
  process.kill(JSON.parse(box.read(day)).runs.at(-1).worker.pid, 'SIGKILL');

  await eventually(async () => {
    await turn(send('all'), DONE);
    return (await box.task(id)).status === 'blocked';
  });
  expect(lastPrompt()).toContain('You were allowed this call, and have made it');
  expect(sent()).toEqual(['all']);
  expect((await box.aweek.tasks.show({ id })).approval.text).toContain('may have been made already');
});

test('a call does not run if its approval cannot be spent', async () => {
  const { box, id, sent, turn, allow } = await parked();
  const { task } = await allow(id);
  const file = `.aweek/agents/mailer/weekly-plans/${task.week}.json`;
  await turn(() => {
    box.write(file, box.read(file).replace('"once"', '"denied"'));
    return { calls: [send('all')] };
  }, DONE);
  expect(sent()).toEqual([]);
  expect((await box.task(id)).status).not.toBe('completed');
});

test('an approval outlives an error and a lost conversation, but not a reminder, a copy or a later decision', async () => {
  const { box, id, sent, turn, allow, waiting, lastPrompt } = await parked();
  await allow(id);
  await turn(send('everyone'), DONE);
  await allow(id);
  const copy = join(box.root, 'copy');
  cpSync(box.dir, copy, { recursive: true });
  await box.cli(['heartbeat', '--wait'], { cwd: copy });
  expect(existsSync(join(copy, 'sent'))).toBe(false);

  await turn({ status: 500 });
  rmSync(join(box.home, '.stand-in'), { recursive: true });
  box.moveClock(box.inMinutes(2));
  box.model.onReminder = steps({ calls: [send('everyone'), send('all')] }, 'Ended.');
  await turn(send('everyone'));
  expect(box.model.requests.at(-1).prompts).toHaveLength(1);
  expect(lastPrompt()).toContain('{"tool":"Bash","arguments":{"command":"sh send.sh everyone"');
  expect(sent()).toEqual(['everyone']);
  expect(await waiting(id)).toHaveLength(2);
});

test('several calls are shown and allowed together, a repeat counts once, and a run that breaks off still waits', async () => {
  const box = await sandbox();
  const { sent, turn, allow, waiting } = await mailer(box);
  const id = await box.plan('mailer');
  const refusals = Array.from({ length: 21 }, (_, at) => bash(`ls ${at}`));
  await turn({ calls: [...refusals, send('a'), send('b'), send('a'), writeFile('marked', '')] }, { status: 500 });
  expect(await box.task(id)).toMatchObject({ status: 'blocked', attempts: 0 });
  expect(await waiting(id)).toMatchObject([{ command: 'sh send.sh a' }, { command: 'sh send.sh b' }]);
  expect(existsSync(box.path('marked'))).toBe(false);
  await expect(box.aweek.tasks.allow({ id })).rejects.toMatchObject({ code: 'ENOT_CONFIRMED' });
  await allow(id);
  await turn(send('b'), send('a'), DONE);
  expect([sent(), (await box.task(id)).status]).toEqual([['b', 'a'], 'completed']);
  await expect(allow(id)).rejects.toMatchObject({ code: 'ENO_CALL' });
});

test('a denied call is refused from then on, and the agent is told why', async () => {
  const { box, id, sent, turn, lastPrompt } = await parked();
  expect((await box.cli(['deny', id, 'Not before Tuesday'])).stdout).toContain('Denied.');
  await turn(send('all'), DONE);
  expect(lastPrompt()).toMatch(/The owner denied this call.*Not before Tuesday\n.*sh send\.sh all/);
  expect(box.model.requests.at(-1).results[0].text).toContain('The owner has said no');
  expect([sent(), (await box.task(id)).status]).toEqual([[], 'completed']);
});

test('--always frees that one line from the pattern that asks, and no other', async () => {
  const { box, id, sent, turn } = await parked();
  await box.cli(['allow', id, '--always', '--yes']);
  expect(JSON.parse(box.read('.aweek/agents/mailer.json'))).toMatchObject({
    allow: ['sh send.sh all'],
    ask: [...ASK, '!=sh send.sh all'],
  });
  await turn(send('all'), DONE);
  const next = await box.plan('mailer');
  await turn(send('all'), send('all others'), DONE);
  expect([sent(), (await box.task(next)).cause]).toEqual([['all', 'all'], 'approval']);
});

test('a refusal can be allowed once too, keeps its grant and suggests the sandbox, unless nothing may lift it', async () => {
  const box = await sandbox();
  const { sent, turn, allow, waiting } = await mailer(box, { access: 'read', ask: ['cat *'], deny: ['rm *'] });
  const id = await box.plan('mailer');
  await turn(bash('cat .aweek/agents/mailer/.env'), bash('rm send.sh'), send('all'), writeFile('note', 'Hi'));
  expect(await waiting(id)).toMatchObject([{ command: 'sh send.sh all' }, { content: 'Hi' }]);
  const { stdout } = await box.cli(['inbox']);
  expect(stdout.match(/(?<=^[ →]+)aweek .*/gm)).toEqual([
    "aweek agent mailer --allow 'sh send.sh all'",
    'aweek agent mailer --access edit',
    `aweek retry ${id}`,
    `aweek allow ${id}`,
    `aweek allow ${id} --always`,
    `aweek deny ${id}`,
  ]);
  expect(stdout).toMatch(/aweek\s+agent\s+mailer\s+--sandbox/);

  await allow(id);
  await turn(writeFile('note', 'Hi'), send('all'), send('all'), DONE);
  expect([sent(), box.read('note'), (await box.task(id)).status]).toEqual([['all'], 'Hi', 'completed']);
  await allow(id);
  await turn(send('all'), DONE);
  expect(sent()).toEqual(['all', 'all']);
});

test('work that was delegated from a lower level asks too, can be allowed only once, and its sender waits', async () => {
  const box = await sandbox();
  const { sent, turn, allow } = await mailer(box, { access: 'shell', ask: ASK });
  await box.hire('scout', { access: 'read' });
  const parent = await box.plan('scout');
  const delegate = aweekTool('delegate', { to: 'mailer', prompt: 'Send it', wait: true });
  const act = ({ system }) => ({ calls: [system.includes('You are scout') ? delegate : send('all')] });
  await turn(act);
  await turn(act);
  const [{ taskId, approval }] = (await box.aweek.inbox.list()).items;
  expect(approval.text).toContain('delegated by scout');
  expect((await box.task(parent)).status).toBe('waiting');
  await expect(allow(taskId, { always: true })).rejects.toMatchObject({ code: 'ENO_GRANT' });
  await allow(taskId);
  await turn(({ system }) => ({ calls: system.includes('You are scout') ? [DONE] : [send('all'), DONE] }));
  expect(sent()).toEqual(['all']);
});

test('a routine whose occurrence gets one approval after another is not paused', async () => {
  const box = await sandbox();
  const { turn, allow } = await mailer(box);
  await box.aweek.routines.add({ agent: 'mailer', title: 'News', prompt: 'Send it.', cron: '0 * * * *' });
  box.moveClock(box.inMinutes(61));
  for (const to of ['a', 'b', 'c']) {
    await turn(send(to));
    await allow((await box.aweek.inbox.list()).items[0].taskId);
  }
  expect((await box.aweek.routines.list()).routines[0].pause).toBeUndefined();
});
