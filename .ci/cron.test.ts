// Debian's real cron fires a real tick for a throwaway user. It needs root.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { packageRoot } from '../src/process/installation.ts';
import { refreshCopy } from '../src/service/copy.ts';

const PATH = '/usr/sbin:/usr/bin:/sbin:/bin';
const AWKWARD = `50% R&D "it's" $HOME é日本`;

/** With mounts of its own, the daemon sees neither the system's tables nor any real user's. It waits for `start`. */
async function privateCron() {
  const script = `set -e
    mount -t tmpfs none /run; mount -t tmpfs none /etc/cron.d; mount --bind /dev/null /etc/crontab
    mount -t tmpfs -o mode=1730,gid=$(getent group crontab | cut -d: -f3) none /var/spool/cron/crontabs
    echo ready; read go; exec cron -f`;
  const daemon = spawn('unshare', ['--mount', 'sh', '-c', script], {
    env: { PATH },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void daemon.kill());
  const [first] = await Promise.race([once(daemon.stdout, 'data'), once(daemon, 'exit')]);
  expect(String(first)).toBe('ready\n');
  return { pid: daemon.pid, start: () => daemon.stdin.end('\n') };
}

test('cron runs the installed heartbeat, through awkward paths, until teardown', async () => {
  const root = fs.mkdtempSync(join(tmpdir(), 'aweek-cron-'));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const home = join(root, `home ${AWKWARD}`);
  const project = join(home, `project ${AWKWARD}`);
  fs.mkdirSync(project, { recursive: true });
  // The checkout and Node may sit where the new user cannot read them.
  const { path: unpacked } = await refreshCopy(packageRoot, { HOME: join(root, 'unpacked'), PATH });
  fs.copyFileSync(process.execPath, join(root, 'node'));

  const user = `aweek-test-${process.pid}`;
  execFileSync('useradd', ['--no-create-home', '--home-dir', home, user], { env: { PATH } });
  onTestFinished(() => void execFileSync('userdel', ['--force', user], { env: { PATH } }));
  execFileSync('chown', ['-R', user, root]);

  const daemon = await privateCron();
  const asUser = (command: string[], input = '') => {
    const become = ['setpriv', '--reuid', user, '--regid', user, '--clear-groups'];
    const options = { env: { PATH, HOME: home }, input, encoding: 'utf8' } as const;
    const enter = ['--mount', '--root', '--wd', '--target', String(daemon.pid)];
    return execFileSync('nsenter', [...enter, ...become, ...command], options);
  };
  const exec = (module: string, operation: string, input = {}) => {
    const aweek = [join(root, 'node'), `${unpacked}/dist/bin/aweek.js`];
    return JSON.parse(asUser([...aweek, 'exec', module, operation, JSON.stringify(input), '--project-dir', project]));
  };
  const lastTick = () => JSON.parse(fs.readFileSync(join(project, '.aweek/heartbeat/last-tick.json'), 'utf8')).at;

  const ownTable = '# mine\n0 3 1 1 * true\n';
  asUser(['crontab', '-'], ownTable);
  exec('setup', 'init', { runner: 'claude' });
  exec('setup', 'installHeartbeat', { confirmed: true });
  exec('config', 'edit', { key: 'heartbeatIntervalSec', value: 60, confirmed: true });
  expect(asUser(['crontab', '-l'])).toContain(`${ownTable}# aweek:project-heartbeat:${project}\n*/1 * * * * `);

  // The install and the edit each woke a tick. Once the user has no process left, only cron can start the next.
  const states = () => String(spawnSync('ps', ['-u', user, '-o', 'stat=']).stdout);
  await vi.waitFor(() => expect(states()).not.toMatch(/^[A-Y]/m), { timeout: 60_000 });
  const first = lastTick();
  // Not earlier: cron tells a changed table by its time in whole seconds, and misses one from the second of its start.
  daemon.start();
  await vi.waitFor(() => expect(lastTick()).not.toBe(first), { timeout: 150_000, interval: 250 });
  expect(exec('doctor', 'check').checks).toContainEqual(expect.objectContaining({ name: 'heartbeat', status: 'ok' }));

  exec('setup', 'teardown', { remove: 'all', confirmed: true });
  expect(asUser(['crontab', '-l'])).toBe(ownTable);
});
