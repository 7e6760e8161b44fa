import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { shellQuote } from '../../src/core/text/text.ts';
import { ownProgram } from '../../src/process/installation.ts';
import { sandbox } from '../support/sandbox.ts';
import { reportsDone } from '../support/scripted-model.ts';
import { atTerminal, CTRL_C, DOWN, ENTER, refused, type } from './typing.ts';

test('at a terminal, hire and plan add ask for what is missing, and ask again after a slip', async () => {
  const box = await sandbox();
  for (const slug of ['one', 'two']) box.write(`.claude/agents/${slug}.md`, '---\ndescription: Helps\n---\nYou help.');
  const picking = atTerminal(box, 'hire');
  await picking.on('Not now', DOWN + ENTER);
  await picking.on('Space picks', `${DOWN} ${ENTER}`);
  expect((await picking.done).screen).toContain('Hired two.');

  const creating = atTerminal(box, 'hire Writer');
  await creating.on('What is it for', ENTER);
  await creating.on('This needs an answer', `Writes${ENTER}`);
  await creating.on('system prompt', `You write.${ENTER}`);
  expect((await creating.done).screen).toContain('Hired writer.');

  const adding = atTerminal(box, 'plan add writer');
  await adding.on('What is to be done?', `Draft it${ENTER}`);
  await adding.on('When?', `tomorrow at${ENTER}`);
  await adding.on('is not a day with a time', ` 9am${ENTER}`);
  expect((await adding.done).screen).toContain('09:00 (Europe/Berlin)');
});

test('a no or Ctrl-C changes nothing, and a draft that changed while the question stood is not approved', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const add = () =>
    box.aweek.plan.adjust({ agent: 'writer', changes: [{ op: 'add', task: { title: 'Note', prompt: 'Write.' } }] });
  await add();
  const before = box.snapshot();
  for (const [line, question, keys] of [
    ['delete writer', 'Go ahead?', ENTER],
    ['plan approve', 'Approve 1 task?', CTRL_C],
  ]) {
    const asking = atTerminal(box, line);
    await asking.on(question, keys);
    expect((await asking.done).code).toBe(1);
  }
  expect(box.snapshot()).toEqual(before);

  const stale = atTerminal(box, 'plan approve');
  await stale.on('Approve 1 task?');
  await add();
  await stale.on('Yes', ENTER);
  expect((await stale.done).screen).toContain('has changed since it was shown');
  const approving = atTerminal(box, 'plan approve');
  await approving.on('Approve 2 tasks?', ENTER);
  expect((await approving.done).screen).toContain('Approved 2 tasks');
  box.model.onReminder = reportsDone;
  expect((await atTerminal(box, 'heartbeat --wait').done).screen).toMatch(/✓ completed +writer: Note/);
});

test('--edit saves what the editor leaves', async () => {
  const box = await sandbox();
  await box.hire('writer');
  await atTerminal(box, 'plan strategy writer --edit', { EDITOR: 'echo Be brief. >>' }).done;
  expect((await box.aweek.plan.readStrategy({ agent: 'writer' })).text).toMatch(/## Notes\nBe brief\.\n$/);
});

test('colour is for terminals, and NO_COLOR turns it off', async () => {
  const box = await sandbox();
  const raw = async (line: string, NO_COLOR: string) => (await atTerminal(box, line, { NO_COLOR }).done).raw;
  expect(await raw('summary', '')).toContain('\x1b[1mWeek');
  expect((await raw('summary', '1')) + (await raw('why nobody', '1'))).not.toContain('\x1b');
  expect(await type(box, 'summary', { env: { NO_COLOR: '' } })).not.toContain('\x1b');
});

test('a slip gets a suggestion, and under --json an error is JSON', async () => {
  const box = await sandbox();
  await box.hire('writer');
  expect(await refused(box, 'sumary')).toContain('Did you mean summary?');
  expect(await refused(box, 'plan aprove')).toMatch(/Did you mean approve\?\nSee `aweek plan --help`/);
  expect(await refused(box, 'plan writer')).toContain('Choose from show, add,');
  expect(await refused(box, 'retry 3')).toContain('3 is a number in a calendar');
  expect(await refused(box, 'calendar --wek next')).toContain('Did you mean --week?');
  expect(JSON.parse(await refused(box, 'why writr --json')).error).toMatchObject({
    code: 'EUNKNOWN_AGENT',
    message: expect.stringContaining('Did you mean "writer"?'),
  });
});

test('bash completes commands, options, agents, tasks and settings', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const id = await box.plan('writer', { runAt: undefined });
  const lines = [
    'pl',
    'plan --json appr',
    'pause ""',
    'agent writer --acc',
    'agent writer --access ""',
    'retry t',
    'config timeZ',
    'exec manage top',
  ];
  const script = [
    `aweek() { ${ownProgram('aweek').map(shellQuote).join(' ')} "$@"; }`,
    'eval "$(aweek completion bash)"',
    ...lines.map(
      (line) => `COMP_WORDS=(aweek ${line}); COMP_CWORD=${line.split(' ').length}; _aweek; echo "\${COMPREPLY[*]}"`,
    ),
  ];
  const printed = execFileSync('bash', ['-c', script.join('\n')], { cwd: box.dir, env: box.env, encoding: 'utf8' });
  expect(printed.trim().split('\n')).toEqual([
    'plan',
    'approve',
    'writer',
    '--access',
    'read edit shell',
    id,
    'timeZone',
    'topUp',
  ]);
});
