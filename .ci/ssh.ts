// Debian's OpenSSH between two network namespaces, with keys that last for one test.
import { execFileSync, spawn } from 'node:child_process';
import { appendFileSync, copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { shellQuote } from '../src/core/text/text.ts';
import { ownProgram } from '../src/process/installation.ts';
import { eventually, type Sandbox } from '../test/support/sandbox.ts';

interface Host {
  /** The words that run a command in its namespace. */
  enter: string[];
}

export interface SshOptions {
  /** Its project is what the link names, and a login gets its environment as that is now. */
  box: Pick<Sandbox, 'root' | 'dir' | 'home' | 'env'>;
  server: Host & { address: string };
  laptop: Host;
  /** How a login starts aweek. Unset, it is this checkout's build, run by root. */
  aweek?: string[];
  /** The account that logs in. Unset, it is root's. The caller hands it the box's files. */
  uid?: number;
  shell?: string;
}

const TOOLS = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin' };

function writeProgram(file: string, command: string[]): void {
  writeFileSync(file, `#!/bin/sh\nexec ${command.map(shellQuote).join(' ')} "$@"\n`, { mode: 0o755 });
}

/**
 * Starts sshd, and gives the target for `aweek link` and the laptop's `PATH`, whose `ssh` knows the server and its key.
 * sshd sees an /etc/passwd of its own, so it reads and changes nothing of a real account.
 */
export async function startSshd({ box, server, laptop, aweek, uid = 0, shell = '/bin/sh' }: SshOptions) {
  const folder = join(box.root, 'ssh');
  const at = (name: string) => join(folder, name);
  for (const name of ['server-bin', 'laptop-bin', 'etc']) mkdirSync(at(name), { recursive: true });
  for (const key of ['host-key', 'key'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', 'test', '-f', at(key)], { env: TOOLS });
  copyFileSync(at('key.pub'), at('authorized'));
  writeProgram(at('server-bin/aweek'), aweek ?? ownProgram('aweek'));

  const accounts = [`owner:*:${uid}:${uid}::${box.home}:${shell}`, 'sshd:*:999:65534::/run/sshd:/usr/sbin/nologin'];
  writeFileSync(at('etc/passwd'), `${accounts.join('\n')}\n`);
  if (uid !== 0) appendFileSync(at('etc/passwd'), `root:*:0:0::${folder}:/usr/sbin/nologin\n`);
  const variables = Object.entries({ ...box.env, PATH: `${at('server-bin')}:${box.env.PATH}` });
  const settings = [
    `ListenAddress ${server.address}:22`,
    `HostKey ${at('host-key')}`,
    `AuthorizedKeysFile ${at('authorized')}`,
    `SetEnv ${variables.map(([name, value]) => JSON.stringify(`${name}=${value}`)).join(' ')}`,
    ...['PidFile none', 'StrictModes no', 'UsePAM no', 'PasswordAuthentication no', 'PrintLastLog no'],
    ...['DisableForwarding yes', 'PermitUserRC no'],
  ];
  writeFileSync(at('sshd_config'), `${settings.join('\n')}\n`);

  const start = [
    // A mount on the file alone would be lost when `useradd`, which the cron test runs, replaces the real one.
    'mount -t overlay -o "lowerdir=$0/etc:/etc" none /etc',
    'mount -t tmpfs -o mode=755 none /run',
    'mkdir /run/sshd',
    'exec /usr/sbin/sshd -D -e -f "$0/sshd_config"',
  ].join('; ');
  const [program = '', ...args] = [...server.enter, 'unshare', '--mount', 'sh', '-ec', start, folder];
  const sshd = spawn(program, args, { env: TOOLS, stdio: ['ignore', 'ignore', 'pipe'] });
  onTestFinished(() => void sshd.kill());
  let log = '';
  sshd.stderr.setEncoding('utf8').on('data', (text) => (log += text));
  await eventually(() => log.includes('Server listening') || sshd.exitCode !== null);
  if (sshd.exitCode !== null) throw new Error(`sshd did not start: ${log}`);

  writeFileSync(at('known_hosts'), `${server.address} ${readFileSync(at('host-key.pub'), 'utf8')}`);
  const config = [
    ...['Host server', `HostName ${server.address}`, `IdentityFile ${at('key')}`, 'IdentitiesOnly yes'],
    ...['IdentityAgent none', `UserKnownHostsFile ${at('known_hosts')}`, 'GlobalKnownHostsFile /dev/null'],
    // The default exchange of keys takes a quarter of a second of processor time.
    ...['StrictHostKeyChecking yes', 'BatchMode yes', 'KexAlgorithms curve25519-sha256'],
  ];
  writeFileSync(at('config'), `${config.join('\n')}\n`);
  writeProgram(at('laptop-bin/ssh'), [...laptop.enter, '/usr/bin/ssh', '-F', at('config')]);

  return {
    target: `owner@server:${box.dir}`,
    /** The environment of a laptop's sandbox, with this `ssh` first on its PATH. */
    laptopEnv: (env: Record<string, string>) => ({ ...env, PATH: `${at('laptop-bin')}:${env.PATH}` }),
    folder,
    sshd,
    log: () => log,
  };
}
