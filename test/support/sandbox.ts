// A scratch project with its own HOME, environment and scripted model, removed when the test ends.
import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { stopEverything } from '../../src/heartbeat/stop.ts';
import { ownProgram } from '../../src/process/installation.ts';
import { call, type Operations } from '../../src/skills/registry.ts';
import { Project } from '../../src/store/project.ts';
import { clockAt } from './clock.ts';
import { type Host, type HostOptions, hostEnv, runnerOf, skipPluginInstall } from './hosts.ts';
import { type Script, startModel } from './scripted-model.ts';

export { deliverablesIn } from './scripted-model-request.ts';

export interface SandboxOptions {
  host?: Host;
  script?: Script;
  auth?: HostOptions['auth'];
  timeZone?: string;
  /** Moves the clock before anything is written. */
  now?: string;
  /** Planning, digests and desktop notifications are off unless set here. */
  config?: Record<string, unknown>;
  setUp?: boolean;
  folderName?: string;
}

export type Sandbox = Awaited<ReturnType<typeof sandbox>>;

/** Polls what another process will make true. */
export const eventually = <T>(look: () => T | Promise<T>) => vi.waitUntil(look, { timeout: 120_000, interval: 50 });

export async function sandbox(options: SandboxOptions = {}) {
  const { host = 'stand-in', timeZone = 'Europe/Berlin', folderName = 'project' } = options;
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'aweek-')));
  const [dir, home] = [join(root, folderName), join(root, 'home')];
  mkdirSync(dir);
  const model = await startModel(options.script);
  const env = hostEnv(host, { home, modelUrl: model.url, auth: options.auth });
  if (host === 'opencode') skipPluginInstall(join(dir, '.opencode'));
  const children = new Set<ReturnType<typeof spawn>>();
  onTestFinished(async () => {
    for (const child of children) child.kill('SIGKILL');
    await stopEverything(new Project(dir), env).catch(() => {});
    await model.close();
    // Unlike Node, `rm` copes with paths that are too long to name.
    execFileSync('/bin/sh', ['-c', 'rm -rf "$0" || { chmod -R u+rwx "$0"; rm -rf "$0"; }', root], { stdio: 'ignore' });
  });

  /** Starts the built CLI in the project. */
  function start(args: string[], more: { env?: Record<string, string>; stdin?: string | Buffer; cwd?: string } = {}) {
    const [node, script] = ownProgram('aweek');
    const child = spawn(node, [script, ...args], { cwd: more.cwd ?? dir, env: { ...env, ...more.env } });
    children.add(child);
    child.stdin.on('error', () => {}).end(more.stdin);
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const)
      child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
    const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
      child.on('close', (code) => resolve({ code, ...output })),
    );
    return { child, output, done };
  }
  const cli = (...args: Parameters<typeof start>) => start(...args).done;

  async function exec(module: string, name: string, input: unknown = {}) {
    const { code, stdout, stderr } = await cli(['exec', module, name, '--input-json', '-'], {
      stdin: JSON.stringify(input),
    });
    if (code === 0) return JSON.parse(stdout);
    const { error } = JSON.parse(stderr);
    throw Object.assign(new Error(error.message), error);
  }

  // In this process for speed, or through the built CLI once the clock is moved.
  const invoke = async (module: string, name: string, input: unknown) =>
    env.TEST_CLOCK_OFFSET_MS
      ? exec(module, name, input)
      : JSON.parse(JSON.stringify(await call(module, name, input, { projectDir: dir, env })));
  const aweek = new Proxy(
    {},
    {
      get: (_, module: string) =>
        new Proxy({}, { get: (_, name: string) => (input: unknown) => invoke(module, name, input) }),
    },
  ) as Operations;

  const box = {
    root,
    dir,
    home,
    env,
    model,
    aweek,
    start,
    cli,
    exec,
    path: (path: string) => join(dir, path),
    read: (path: string) => readFileSync(join(dir, path), 'utf8'),
    write(path: string, content: string | Buffer) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), content);
    },
    /** A hash of each file under the folder, to show that nothing was written. Empty lock files do not count. */
    snapshot(folder = '.') {
      const files = readdirSync(join(dir, folder), { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      );
      const paths = files
        .map((entry) => join(entry.parentPath, entry.name))
        .filter((path) => !path.includes('/.locks/'));
      return Object.fromEntries(
        paths.map((path) => [relative(dir, path), createHash('sha1').update(readFileSync(path)).digest('hex')]),
      );
    },
    now: () => Date.now() + Number(env.TEST_CLOCK_OFFSET_MS ?? 0),
    /** An instant so many minutes from now, for `runAt`. */
    inMinutes: (minutes: number) => new Date(box.now() + minutes * 60_000).toISOString(),
    /** For every process started from here on. */
    moveClock(to: string) {
      Object.assign(env, clockAt(Date.parse(to)));
    },
    /** `aweek heartbeat --wait` */
    async tick() {
      const { code, stderr } = await cli(['heartbeat', '--wait']);
      if (code !== 0) throw new Error(`The heartbeat failed: ${stderr}`);
    },
    /** Its system prompt is `You are <slug>.` */
    hire: (slug: string, more = {}) =>
      aweek.hire.create({ name: slug, description: `The ${slug}`, systemPrompt: `You are ${slug}.`, ...more }),
    /** Adds a task that is due and approves it. */
    async plan(agent: string, task = {}) {
      const due = { title: 'Write', prompt: 'Write the note.', runAt: box.inMinutes(-1), ...task };
      const { tasks } = await aweek.plan.adjust({ agent, changes: [{ op: 'add', task: due }] });
      await aweek.plan.approve({ agent });
      return tasks[0].id as string;
    },
    task: async (id: string) => (await aweek.tasks.show({ id })).task,
    notifications: async () => (await aweek.notifications.list()).notifications,
  };

  if (options.now) box.moveClock(options.now);
  if (options.setUp !== false) {
    await aweek.setup.init({ timeZone, runner: runnerOf(host) });
    const config = {
      ...JSON.parse(box.read('.aweek/config.json')),
      planningTime: 'off',
      digestTime: 'off',
      desktopNotifications: false,
      ...options.config,
    };
    box.write('.aweek/config.json', JSON.stringify(config));
  }
  return box;
}
