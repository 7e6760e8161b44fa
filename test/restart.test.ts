import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../src/process/installation.ts';
import { isLocked } from '../src/store/locks.ts';
import { eventually, type Sandbox, sandbox } from './support/sandbox.ts';

/** Installs a build over the last one, as npm does. Its chunks have other names, and it says `version` as it starts. */
function install(box: Sandbox, version: string): string {
  const [root, draft] = [join(box.root, 'installed'), join(box.root, 'draft')];
  for (const part of ['package.json', 'dist/bin', 'dist/chunks'])
    cpSync(join(packageRoot, part), join(draft, part), { recursive: true });
  symlinkSync(join(packageRoot, 'node_modules'), join(draft, 'node_modules'));
  const renamed = (text: string) => text.replace(/(-[\w-]{8})\.cjs/g, `$1-${version}.cjs`);
  const chunks = join(draft, 'dist/chunks');
  for (const name of readdirSync(chunks)) {
    const code = renamed(readFileSync(join(chunks, name), 'utf8'));
    rmSync(join(chunks, name));
    writeFileSync(join(chunks, renamed(name)), name === 'aweek.cjs' ? `${code}\nconsole.error('${version}');` : code);
  }
  rmSync(root, { recursive: true, force: true });
  renameSync(draft, root);
  return join(root, 'dist/bin/aweek.js');
}

function start(box: Sandbox, args: string[]) {
  const child = spawn(process.execPath, [install(box, 'first'), ...args], {
    cwd: box.dir,
    env: box.env,
    detached: true,
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const says = (pattern: RegExp) => eventually(() => pattern.exec(output));
  return { child, says, closed: once(child, 'close') };
}

test('`heartbeat --watch` restarts itself after each upgrade, runs work, and stops at Ctrl-C', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const { child, says, closed } = start(box, ['heartbeat', '--watch', '--project-dir', '../project']);
  await says(/Ticking/);
  for (const version of ['second', 'third']) {
    install(box, version);
    await says(new RegExp(`restarting.\\n${version}\\n.*Ticking`, 's'));
  }
  const id = await box.plan('writer');
  await eventually(async () => (await box.task(id)).status === 'completed');
  process.kill(-child.pid, 'SIGINT');
  expect(await closed).toEqual([0, null]);
  expect(isLocked(box.path('.aweek/.locks/watch.lock'))).toBe(false);
});

test.each([
  ['SIGTERM', [0, null]],
  ['SIGKILL', [null, 'SIGKILL']],
] as const)('`serve` restarts on the same port with the same token, and a %s still ends it', async (signal, end) => {
  const box = await sandbox();
  // Loopback under a name that the server does not know as loopback, so that it makes a token.
  const { child, says, closed } = start(box, ['serve', '--port', '0', '--no-open', '--host', '::ffff:127.0.0.1']);
  const [, port, token] = await says(/:(\d+)\/\?token=([\w-]+)/);
  const ask = (given: string) =>
    fetch(`http://127.0.0.1:${port}/api/usage`, { headers: { Authorization: `Bearer ${given}` } });
  install(box, 'second');
  await says(/second\n.*token=/s);
  expect([(await ask(token)).status, (await ask('wrong')).status]).toEqual([200, 401]);
  child.kill(signal);
  expect(await closed).toEqual(end);
  await expect(ask(token)).rejects.toThrow();
});
