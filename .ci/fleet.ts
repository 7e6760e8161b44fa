// A database and workers, each in a network namespace of its own, set up as docs/machines.md says. It needs root.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ownProgram, packageRoot } from '../src/process/installation.ts';
import { type Host, hostEnv } from '../test/support/hosts.ts';
import { startPostgres } from '../test/support/postgres.ts';
import { eventually, type Sandbox } from '../test/support/sandbox.ts';
import type { ModelRequest } from '../test/support/scripted-model.ts';
import { bringLoopback, namespace } from './network.ts';

const DATABASE_ADDRESS = '192.0.2.1';
const manual = readFileSync(join(packageRoot, 'docs/machines.md'), 'utf8');
const [FOR_ALL, FOR_EACH] = (/```sql\n(.*?)```/s.exec(manual)?.[1] ?? '').split(/-- For each.*/);

/** Each machine has a model key of its own, which tells where a request came from. */
export const machineOf = ({ headers }: ModelRequest) =>
  /^key-of-(.*)-machine$/.exec(String(headers['x-api-key']))?.[1] ?? 'home';

/** Gives the project a database. With `logs`, the server's log has all that is ever sent to it. */
export async function fleet(box: Sandbox, { logs = false } = {}) {
  const hub = await namespace();
  hub.run(
    'sh',
    '-ec',
    `ip link add hub type bridge; ip address add ${DATABASE_ADDRESS}/24 dev hub; ip link set hub up`,
  );
  const database = await startPostgres({
    enter: hub.enter,
    address: DATABASE_ADDRESS,
    rules: /^hostssl .*/m.exec(manual)?.[0],
    settings: logs ? ['log_statement=all'] : [],
  });
  onTestFinished(() => database.remove());
  const addRole = (name: string) => database.sql(FOR_EACH.replaceAll('mac', `"${name}"`));
  database.sql(FOR_ALL);
  addRole('home');
  box.env.AWEEK_DATABASE_URL = database.localUrl('home', 'aweek');

  let count = 1;
  async function machine(name: string, { host = 'stand-in' as Host, flags = ['--max-access', 'shell'] } = {}) {
    const [place, cable] = [await namespace(), `to${++count}`];
    hub.run(
      'sh',
      '-ec',
      `ip link add ${cable} type veth peer name cable netns ${place.pid}; ip link set ${cable} master hub up`,
    );
    place.run('sh', '-ec', `ip address add 192.0.2.${count}/24 dev cable; ip link set cable up`);
    addRole(name);
    const home = join(box.root, `home-of-${name}`);
    const env: Record<string, string> = {
      ...hostEnv(host, { home, modelUrl: box.model.url }),
      ANTHROPIC_API_KEY: `key-of-${name}-machine`,
      AWEEK_DATABASE_URL: `postgres://${name}:a-long-random-password@${DATABASE_ADDRESS}/aweek?sslmode=verify-full&sslrootcert=${database.certificate}`,
    };
    function start(...words: string[]) {
      const [program, ...args] = [...place.enter, ...words];
      const child = spawn(program, args, { env, cwd: home, stdio: ['ignore', 'pipe', 'pipe'] });
      const started = { child, output: '', exited: once(child, 'close').then(([code]) => code) };
      child.once('close', (code, signal) => (started.output += `\nIt ended with ${signal ?? code}.`));
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (started.output += text));
      onTestFinished(async () => void (child.kill('SIGKILL') && (await once(child, 'exit'))));
      return started;
    }
    await bringLoopback(place, box.model.url, home);
    const aweek = (...args: string[]) => start(...ownProgram('aweek'), ...args);
    const self = {
      name,
      home,
      env,
      aweek,
      worker: undefined as unknown as ReturnType<typeof start>,
      async work() {
        const worker = aweek('work', '--name', name, ...flags);
        self.worker = worker;
        await eventually(() => worker.output.includes('is online') || worker.child.exitCode !== null);
        if (worker.child.exitCode !== null) throw new Error(worker.output);
        return self;
      },
      async stop(signal: NodeJS.Signals = 'SIGTERM') {
        self.worker.child.kill(signal);
        await self.worker.exited;
      },
      /** At the far end, so that its packets vanish and no error comes back. */
      unplug: () => hub.run('ip', 'link', 'set', cable, 'nomaster'),
      plugIn: () => hub.run('ip', 'link', 'set', cable, 'master', 'hub'),
      write(path: string, text: string) {
        mkdirSync(dirname(join(home, path)), { recursive: true });
        writeFileSync(join(home, path), text);
      },
    };
    return self;
  }

  return {
    database,
    machine,
    worker: async (...given: Parameters<typeof machine>) => (await machine(...given)).work(),
    place: (agent: string, ...machines: string[]) => box.aweek.manage.configure({ agent, machines, confirmed: true }),
    recreate: () => database.sql('DROP DATABASE aweek WITH (FORCE); CREATE DATABASE aweek OWNER aweek;'),
  };
}
