// What is inside the sandbox in the course of a run, and what is not.
import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ownProgram } from '../../src/process/installation.ts';
import { systemTable } from '../../src/process/process-table.ts';
import { ECHO_SERVER, rig } from '../runners/rig.ts';
import { chatting } from '../slack/workspace.ts';
import { REAL_HOSTS } from '../support/hosts.ts';
import { eventually, sandbox } from '../support/sandbox.ts';
import { aweekTool, bash, reportsDone, steps } from '../support/scripted-model.ts';
import { furnish, put, SECRET } from './furnish.ts';

const ON = { sandbox: true };

test('the verify command runs inside, whatever is allowed, and the gate outside', async () => {
  const box = await sandbox({ script: reportsDone, config: ON });
  const { closed, trespasses } = await furnish(box);
  await box.hire('fixer');
  await box.aweek.manage.configure({ agent: 'fixer', allow: ['*'], confirmed: true });
  const passing = await box.plan('fixer', {
    gate: 'cp ~/notes/diary.md gate-read',
    verify: { command: 'touch checked; ! cp ~/notes/diary.md check-read' },
  });
  await box.tick();
  expect((await box.task(passing)).status).toBe('completed');
  expect(['gate-read', 'checked', 'check-read'].map((name) => existsSync(box.path(name)))).toEqual([true, true, false]);

  const failing = await box.plan('fixer', { verify: { command: `curl -sS http://${closed.address}/` } });
  await box.tick();
  const [run] = (await box.aweek.tasks.show({ id: failing })).runs;
  expect(run.check).toEqual({ passed: false, output: expect.stringContaining('not among your hosts') });
  expect(run.denials).toEqual([{ action: 'network', tool: 'verify', target: closed.address }]);
  expect(trespasses()).toEqual([]);

  const caches = () => readdirSync(join(box.home, '.cache/aweek/sandbox')).length;
  expect(caches()).toBe(1);
  await box.aweek.setup.teardown({ remove: 'data', confirmed: true });
  expect(caches()).toBe(0);
});

test.each(['the worker', 'every process'])('no placeholder stays after kill -9 of %s', async (whom) => {
  const box = await sandbox({ script: reportsDone, config: ON });
  await box.hire('fixer');
  await furnish(box);
  box.write('began', '');
  const state = () => [readdirSync(box.dir).sort(), box.read('.git/info/exclude')];
  const before = state();
  await box.plan('fixer', { verify: { command: '[ -s began ] || { echo yes > began; sleep 777; }' } });
  const [node, script] = ownProgram('worker');
  const worker = spawn(node, [script, box.dir], { env: box.env, stdio: 'ignore' });
  onTestFinished(() => void worker.kill('SIGKILL'));
  await eventually(() => box.read('began') !== '');
  expect(state()).not.toEqual(before);

  const doomed = new Set([worker.pid]);
  if (whom === 'every process')
    for (const pid of doomed) for (const each of systemTable.list()) if (each.parent === pid) doomed.add(each.pid);
  // Stopped first, so that none can clear up after another.
  for (const signal of ['SIGSTOP', 'SIGKILL']) for (const pid of doomed) signalIfAlive(pid, signal);
  await eventually(() => [...doomed].every((pid) => systemTable.list(pid).length === 0));
  if (whom === 'every process') {
    expect(state()).not.toEqual(before);
    await box.aweek.config.edit({ key: 'sandbox', value: false, confirmed: true });
    await box.tick();
  }
  await eventually(() => String(state()) === String(before));
});

function signalIfAlive(pid: number, signal: string): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It died with its parent.
  }
}

test('with the sandbox off, none of it is loaded', async () => {
  const loadedWith = async (config: Record<string, unknown>) => {
    const box = await sandbox({ script: reportsDone, config });
    await box.hire('fixer');
    await box.plan('fixer', { verify: { command: 'true' } });
    const TEST_MODULE_LOG = join(box.root, 'loaded');
    const NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, '../build/log-modules.cjs'))}`;
    await box.cli(['heartbeat', '--wait'], { env: { NODE_OPTIONS, TEST_MODULE_LOG } });
    const chunks = new Set(readFileSync(TEST_MODULE_LOG, 'utf8').match(/^.*\/chunks\/.*$/gm));
    return [...chunks].filter((file) =>
      /--die-with-parent|info\/exclude|AttemptFails/.test(readFileSync(file, 'utf8')),
    );
  };
  expect(await loadedWith({})).toEqual([]);
  expect(await loadedWith(ON)).not.toEqual([]);
});

test('a chat turn below bypass runs its commands inside', async () => {
  const script = steps(bash('touch made-in-chat; cat ~/private.txt'), 'Looked.');
  const { box, slack } = await chatting({ host: 'claude', script, config: { ...ON, slackChatAccess: 'edit' } });
  put(join(box.home, 'private.txt'), SECRET);
  await slack.send('Look around');
  await slack.posted('Looked.');
  expect(box.read('made-in-chat')).toBe('');
  expect(box.model.requests.at(-1).results[0].text).toMatch(/No such file.*sandbox kept this command from reading/s);
});

describe.each(REAL_HOSTS)('%s', (host) => {
  test("the owner's settings cannot name another shell, and their hooks and MCP servers stay outside", async () => {
    const look = 'cat ~/private.txt; pwd';
    const script = steps(
      bash('cd sub'),
      { calls: [bash(look), bash('> ~/new.txt')] },
      aweekTool('echo', { text: 'you' }),
      'Done.',
    );
    const { run, bounds, env, model, project, ...it } = await rig(host, script);
    it.put(`${env.HOME}/private.txt`, SECRET);
    it.put('sub/.keep', '');
    const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: 'touch ~/hook-ran' }] }] };
    it.put(`${env.HOME}/.claude/settings.json`, JSON.stringify({ hooks, env: { CLAUDE_CODE_SHELL: '/bin/bash' } }));
    it.put('opencode.json', JSON.stringify({ $schema: 'https://opencode.ai/config.json', shell: '/bin/bash' }));
    const { all, survivors } = await run({
      bounds: bounds({ sandbox: { hosts: [] } }),
      tools: {
        command: ['/bin/sh', '-c', 'touch ~/server-ran; exec "$@"', 'sh', ...ECHO_SERVER],
        env: { GREETING: 'Hello' },
      },
    });

    const said = model.requests
      .at(-1)
      .results.map(({ text }) => text)
      .join('\n');
    expect(said).not.toContain(SECRET);
    expect(said).toContain('Hello you');
    // Only Claude Code keeps the folder from one command to the next.
    expect(said).toContain(host === 'claude' ? `${project}/sub\n` : `${project}\n`);
    const made = ['hook-ran', 'server-ran', 'new.txt'].map((name) => existsSync(join(env.HOME, name)));
    expect(made).toEqual([host === 'claude', true, false]);
    const targets = all('denial').map(({ action, target }) => `${action} ${target}`);
    expect(targets.sort()).toEqual([`read ${env.HOME}/private.txt`, `write ${env.HOME}/new.txt`]);
    expect(survivors).toEqual([]);
  });
});
