// Two network namespaces with a cable between them. Neither has a route to this machine's own network.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { shellQuote } from '../src/core/text/text.ts';

const env = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin' };

/** It has no name, and lasts as long as the process that holds it, so a test that is killed leaves nothing behind. */
export async function namespace() {
  const holder = spawn('unshare', ['--net', 'sh', '-ec', 'ip link set lo up; echo ready; read end'], {
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void holder.kill());
  const [first] = await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')]);
  expect(String(first)).toBe('ready\n');
  const enter = ['/usr/bin/nsenter', '--net', '--target', String(holder.pid)];
  return {
    pid: String(holder.pid),
    /** The words that run a command inside it. */
    enter,
    run: (...command: string[]) => execFileSync(enter[0], [...enter.slice(1), ...command], { env, encoding: 'utf8' }),
    /** Writes a script that starts the program inside it. */
    launcher(script: string, program: string) {
      writeFileSync(script, `#!/bin/sh\nexec ${[...enter, program].map(shellQuote).join(' ')} "$@"\n`, { mode: 0o755 });
      return script;
    },
  };
}

/** Their addresses are from the range that is reserved for documentation. */
export async function twoMachines() {
  const server = { ...(await namespace()), address: '192.0.2.1' };
  const visitor = { ...(await namespace()), address: '192.0.2.2' };
  server.run('ip', 'link', 'add', 'cable', 'type', 'veth', 'peer', 'name', 'cable', 'netns', visitor.pid);
  for (const { run, address } of [server, visitor]) {
    run('ip', 'address', 'add', `${address}/24`, 'dev', 'cable');
    run('ip', 'link', 'set', 'cable', 'up');
  }
  return { server, visitor };
}

/** Makes a test's own server on loopback answer at the same address inside a namespace. `folder` holds a socket. */
export async function bringLoopback({ enter }: { enter: string[] }, url: string, folder: string) {
  const { port } = new URL(url);
  const socket = join(folder, `port-${port}.sock`);
  for (const [program, ...args] of [
    ['socat', '-d', '-d', `UNIX-LISTEN:${socket},fork`, `TCP:127.0.0.1:${port}`],
    [...enter, 'socat', '-d', '-d', `TCP-LISTEN:${port},bind=127.0.0.1,fork`, `UNIX-CONNECT:${socket}`],
  ]) {
    const relay = spawn(program, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
    onTestFinished(() => void relay.kill());
    const [first] = await Promise.race([once(relay.stderr, 'data'), once(relay, 'exit')]);
    expect(String(first)).toContain('listening on');
  }
}
