// A PostgreSQL server of Debian's, with its own data, for one test or benchmark. `npm test` does not use it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';

const INSTALLS = '/usr/lib/postgresql';
const env = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin', LANG: 'C.UTF-8' };

export const hasPostgres = existsSync(INSTALLS);

/** `enter` are the words that run a command in a network namespace. Without `address`, it has only a Unix socket. */
export async function startPostgres({
  enter = [] as string[],
  address = '',
  settings = [] as string[],
  rules = '',
} = {}) {
  const programs = join(INSTALLS, readdirSync(INSTALLS).sort().at(-1) ?? '', 'bin');
  const folder = mkdtempSync('/tmp/aweek-pg-');
  const [data, log] = [join(folder, 'data'), join(folder, 'log')];
  // It refuses to run as root.
  const asOwner = process.getuid?.() === 0 ? ['setpriv', '--reuid=postgres', '--regid=postgres', '--clear-groups'] : [];
  const run = (...words: string[]) => {
    const [program = '', ...args] = [...asOwner, ...words];
    return execFileSync(program, args, { env, cwd: folder, encoding: 'utf8', stdio: 'pipe' });
  };
  chmodSync(folder, 0o777);
  run(join(programs, 'initdb'), '--no-sync', '--username=admin', '--auth-local=trust', '--auth-host=reject', data);
  const certificate = join(folder, 'server.crt');
  if (address) {
    const subject = ['-subj', '/CN=database', '-addext', `subjectAltName=IP:${address}`];
    const key = [
      '-newkey',
      'ec',
      '-pkeyopt',
      'ec_paramgen_curve:prime256v1',
      '-nodes',
      '-keyout',
      join(data, 'server.key'),
    ];
    run('openssl', 'req', '-x509', ...key, ...subject, '-out', certificate);
    settings = [...settings, 'ssl=on', `ssl_cert_file=${certificate}`];
  }
  appendFileSync(join(data, 'pg_hba.conf'), `${rules}\n`);

  const sql = (text: string, database = 'postgres') =>
    execFileSync(join(programs, 'psql'), ['-XAtq', '-v', 'ON_ERROR_STOP=1', '-h', folder, '-U', 'admin', database], {
      env,
      input: text,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  let server: ReturnType<typeof spawn> | undefined;
  async function start() {
    const options = [`listen_addresses=${address}`, `unix_socket_directories=${folder}`, ...settings];
    const [program = '', ...args] = [
      ...enter,
      ...asOwner,
      join(programs, 'postgres'),
      '-D',
      data,
      ...options.flatMap((each) => ['-c', each]),
    ];
    const output = openSync(log, 'a');
    const started = spawn(program, args, { env, cwd: folder, stdio: ['ignore', output, output] });
    server = started;
    for (; ; await pause(50)) {
      if (started.exitCode !== null) throw new Error(readFileSync(log, 'utf8'));
      try {
        return void sql('SELECT 1');
      } catch {
        // It is still starting.
      }
    }
  }
  /** As a crash, it loses its unlogged tables. */
  async function stop(how: 'clean' | 'crash' = 'clean') {
    if (server?.kill(how === 'clean' ? 'SIGINT' : 'SIGQUIT')) await once(server, 'exit');
  }
  await start();
  return {
    sql,
    start,
    stop,
    certificate,
    log: () => readFileSync(log, 'utf8'),
    localUrl: (role = 'admin', database = 'postgres') => `postgres://${role}@/${database}?host=${folder}`,
    async remove() {
      await stop('crash');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
