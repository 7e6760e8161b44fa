// Real processes: what is ended, what is spared, and the guard.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { shellQuote } from '../../src/core/text/text.ts';
import { runCommand } from '../../src/process/command.ts';
import { spawnGuarded } from '../../src/process/guarded.ts';
import { printedLines } from '../../src/process/output.ts';
import { procTable, psTable } from '../../src/process/process-table.ts';
import { endProcesses, identify, MARK_VARIABLE, ProcessFamily } from '../../src/process/processes.ts';
import { parentOf } from '../support/processes.ts';

const PATH = '/usr/bin:/bin';
/** In a session of its own, with no environment, deaf to SIGTERM. It prints its pid. */
const STUBBORN = `require('child_process').spawn('/bin/sh', ['-c', 'trap "" TERM; echo $$; exec sleep 600'], { env: {}, detached: true, stdio: 'inherit' })`;

/** Starts a Node script and waits for the number that it prints. */
async function start(script: string, env: Record<string, string> = {}, args: string[] = []) {
  const child = spawn(process.execPath, ['--import', 'tsx', '-e', `${script}; setInterval(() => {}, 1000)`, ...args], {
    env: { PATH, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [line] = await once(createInterface({ input: child.stdout }), 'line');
  return { pid: child.pid as number, printed: Number(line) };
}

const tables = Object.entries(process.platform === 'linux' ? { procTable, psTable } : { psTable });

test.each(tables)('by %s, a mark ends its bearers and their descendants, and no lookalike', async (_name, table) => {
  const mark = randomUUID();
  const [run, longerMark, mentionsIt] = await Promise.all([
    start(STUBBORN, { [MARK_VARIABLE]: mark }),
    start('console.log(0)', { [MARK_VARIABLE]: `${mark}-2` }),
    start('console.log(0)', {}, [`${MARK_VARIABLE}=${mark}`]),
  ]);
  await new ProcessFamily({ mark }, table).end();
  const alive = [run.pid, run.printed, longerMark.pid, mentionsIt.pid].map((pid) => identify(pid) !== undefined);
  expect(alive).toEqual([false, false, true, true]);
});

test('an orphan whose environment cannot be read is found by the group that it was left in', async () => {
  // The middle process leads a group of its own, as an agent's shell does, and leaves `sleep` behind when its stdin ends.
  const shell = `sleep 600 </dev/null >/dev/null & echo $!; read line`;
  const root =
    await start(`const middle = require('child_process').spawn('/bin/sh', ['-c', ${JSON.stringify(shell)}], { detached: true });
    middle.stdout.pipe(process.stdout); process.on('SIGUSR2', () => middle.stdin.end()); setInterval(() => {}, 1000)`);
  const middle = parentOf(root.printed);
  const family = new ProcessFamily({ mark: randomUUID(), root: identify(root.pid) });
  family.survey(true);
  // As the guard does, which is told only the groups.
  const watching = new ProcessFamily({ mark: randomUUID(), groups: family.groups }, { ...psTable, carrying: () => [] });
  process.kill(root.pid, 'SIGUSR2');
  await expect.poll(() => identify(middle)).toBeUndefined();
  await watching.end();
  expect(identify(root.printed)).toBeUndefined();
});

test('a root is ended only if its start time matches', async () => {
  const { pid } = await start('console.log(0)');
  await endProcesses({ mark: randomUUID(), root: { pid, started: 'before a reboot' } });
  expect(identify(pid)).toBeDefined();
  await endProcesses({ mark: randomUUID(), root: identify(pid) });
  expect(identify(pid)).toBeUndefined();
});

test('the caller survives although it is the root', async () => {
  const signalled = vi.spyOn(process, 'kill');
  await endProcesses({ mark: randomUUID(), root: identify(process.pid) });
  expect(signalled).not.toHaveBeenCalled();
});

test("after kill -9 of the starter's whole group, the guard ends the run", async () => {
  const guarded = new URL('../../src/process/guarded.ts', import.meta.url).href;
  const options = JSON.stringify({ folder: tmpdir(), env: {}, mark: randomUUID() });
  const starter = await start(`import(${JSON.stringify(guarded)})
    .then(({ spawnGuarded }) => spawnGuarded([process.execPath, '-e', ${JSON.stringify(STUBBORN)}], ${options}))
    .then(({ child }) => child.stdout.pipe(process.stdout))`);
  expect(identify(starter.printed)).toBeDefined();
  process.kill(-starter.pid, 'SIGKILL');
  await expect.poll(() => identify(starter.printed), { timeout: 60_000 }).toBeUndefined();
});

describe('printedLines', () => {
  const shell = (command: string) =>
    spawnGuarded(['/bin/sh', '-c', command], { folder: tmpdir(), env: { PATH }, mark: randomUUID() });

  async function restOf(printed: AsyncIterable<string>) {
    const found = [];
    for await (const line of printed) found.push(line);
    return found;
  }

  test('a reader that is held up until the child has ended gets every line', async () => {
    const { child, ended } = await shell('echo first; read go; seq 5000; printf last');
    const printed = printedLines(child);
    expect((await printed.next()).value).toBe('first');
    child.stdin.end('\n');
    await ended;
    const rest = await restOf(printed);
    expect([rest.length, rest.at(-1)]).toEqual([5001, 'last']);
  });

  test('a child that is ended while it waits for its reader is heard as far as it got', async () => {
    const { child, end } = await shell('exec seq 100000000');
    const printed = printedLines(child);
    await expect.poll(() => child.stdout.isPaused(), { timeout: 60_000 }).toBe(true);
    await end();
    const rest = await restOf(printed);
    // Its last line may be cut short.
    expect(rest.slice(0, -1).every((line, at) => line === String(at + 1))).toBe(true);
    expect(rest.join('\n').length).toBeGreaterThanOrEqual((child.stdout as Socket).bytesRead - 1);
  });

  test('an orphan that cannot be traced and goes on printing neither keeps the child open nor fills the memory', async () => {
    const flood = `require('child_process').spawn('yes', ['x'.repeat(999)], { env: { PATH: '${PATH}' }, detached: true, stdio: 'inherit' }).unref()`;
    const { child, ended } = await shell(`exec ${shellQuote(process.execPath)} -e ${shellQuote(flood)}`);
    const printed = printedLines(child);
    await ended;
    expect((await restOf(printed)).length).toBeLessThan(10_000);
  });
});

describe('runCommand', () => {
  const run = (command: string, changes = {}) =>
    runCommand({ command, folder: tmpdir(), env: { PATH }, mark: randomUUID(), timeoutMs: 200_000, ...changes });

  test('gives the exit code and both outputs, and feeds stdin', async () => {
    const result = await run('cat; echo 错 >&2; exit 3', { stdin: 'in' });
    expect(result).toEqual({
      exitCode: 3,
      signal: null,
      timedOut: false,
      stdout: 'in',
      stderr: '错\n',
      truncated: false,
    });
  });

  test('keeps the start and the end of long output', async () => {
    const { stdout, truncated } = await run('printf start; head -c 1000000 /dev/zero; printf ended', {
      maxOutputBytes: 10,
    });
    expect([stdout, truncated]).toEqual(['start\n[1000000 bytes left out]\nended', true]);
  });

  test('ends what the command left behind, even an orphan with no environment', async () => {
    const { stdout, exitCode } = await run('env -i sleep 600 & echo $!');
    expect([exitCode, identify(Number(stdout))]).toEqual([0, undefined]);
  });

  test('ends an orphan that left for a session of its own, by its mark alone', async () => {
    const daemon = `const child = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
      child.unref(); console.log(String(child.pid))`;
    const { stdout } = await run(shellQuote(process.execPath), { stdin: daemon });
    expect([Number(stdout) > 1, identify(Number(stdout))]).toEqual([true, undefined]);
  });

  test('a command that is timed out or stopped has not passed, however it exits', async () => {
    const polite = 'trap "exit 0" TERM; sleep 600 & wait';
    expect(await run(polite, { timeoutMs: 200 })).toMatchObject({ exitCode: null, timedOut: true });
    expect(await run(polite, { signal: AbortSignal.abort() })).toMatchObject({ exitCode: null, timedOut: false });
  });

  test('rejects when the folder is missing', async () => {
    await expect(run('true', { folder: '/no/such/folder' })).rejects.toThrow('ENOENT');
  });
});
