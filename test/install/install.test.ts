// The install lines of docs/install.md, each run outside the checkout.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { shellQuote } from '../../src/core/text.ts';
import { packageRoot } from '../../src/store/installation.ts';
import { standInSchedulers } from '../service/schedulers.ts';
import { hostEnv } from '../support/hosts.ts';
import { aweekTool, bash, type Script, startModel, steps, writeFile } from '../support/scripted-model.ts';
import { run, serveRepository, snapshotRepository, withNpm } from './packaging.ts';

const WRITER = { name: 'Writer', description: 'Writes notes', systemPrompt: 'You write notes.' };
let root: string;
let repository: string;

beforeAll(() => {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'aweek-install-')));
  repository = snapshotRepository(join(root, 'repository'));
});
afterAll(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

async function newcomer(name: string, script?: Script) {
  const [home, project] = [join(root, name, 'home'), join(root, name, 'project')];
  fs.mkdirSync(project, { recursive: true });
  const model = await startModel(script);
  onTestFinished(() => model.close());
  const env = withNpm(hostEnv('claude', { home, modelUrl: model.url }), home);
  const prefix = join(home, 'global');
  env.PATH = `${prefix}/bin:${standInSchedulers(join(home, 'tools')).bin}:${env.PATH}`;
  env.npm_config_prefix = prefix;
  const sh = (line: string) => run('sh', ['-c', line], project, env);
  const exec = async (operation: string, input = {}) =>
    JSON.parse(await sh(`aweek exec ${operation} ${shellQuote(JSON.stringify(input))}`));
  return { home, project, prefix, model, env, sh, exec };
}

const writesNotes = steps(
  writeFile('notes.md', 'Shipped.'),
  aweekTool('report', { outcome: 'done', summary: 'Wrote it' }),
  'Done.',
);
const TASK = { title: 'Notes', prompt: 'Write the notes.' };

async function planNotes({ exec }) {
  await exec('setup init', { runner: 'claude' });
  await exec('hire create', WRITER);
  await exec('plan adjust', { agent: 'writer', changes: [{ op: 'add', task: TASK }] });
  await exec('plan approve', { agent: 'writer' });
}

test('from `npm pack`, it is under 25 MiB and runs an approved task', async () => {
  const user = await newcomer('packed', writesNotes);
  const clone = join(root, 'packed/clone');
  await user.sh(`git clone --quiet ${repository} ${clone} && ln -s ${packageRoot}/node_modules ${clone}/node_modules`);
  await user.sh(`cd ${clone} && npm pack && npm install --global ./aweek-*.tgz`);
  fs.rmSync(clone, { recursive: true });
  expect(Number.parseInt(await user.sh(`du -sk ${user.prefix}`), 10)).toBeLessThan(25 * 1024);

  await planNotes(user);
  await user.sh('aweek heartbeat --wait');
  expect((await user.exec('calendar week')).tasks).toMatchObject([{ title: 'Notes', status: 'completed' }]);
  expect(fs.readFileSync(join(user.project, 'notes.md'), 'utf8')).toBe('Shipped.');
});

test('from a git URL, it installs a heartbeat that runs a task after the package has been uninstalled', async () => {
  const user = await newcomer('git', writesNotes);
  await user.sh(`npm install --global --install-links git+file://${repository}`);
  await planNotes(user);
  const keys = `ANTHROPIC_BASE_URL=${user.model.url}\nANTHROPIC_API_KEY=scripted-key\n`;
  fs.writeFileSync(join(user.project, '.aweek/agents/writer/.env'), keys);
  await user.exec('manage pause', { agent: 'writer' });
  await user.exec('setup installHeartbeat', { confirmed: true });
  fs.rmSync(user.prefix, { recursive: true });

  const aweek = 'node "$HOME/.local/share/aweek/current/dist/bin/aweek.js"';
  await user.sh(`${aweek} exec manage resume '{"agent":"writer"}'`);
  const statuses = async () =>
    JSON.parse(await user.sh(`${aweek} exec calendar week`)).tasks.map((task) => task.status);
  await vi.waitFor(async () => expect(await statuses()).toEqual(['completed']), { timeout: 120_000, interval: 500 });
  await user.sh(`${aweek} teardown all --yes`);
});

test('the plugin validates, and installed from a git marketplace its /aweek:hire hires past a stranger on PATH', async () => {
  const hire = `aweek exec hire create '${JSON.stringify(WRITER)}'`;
  const user = await newcomer('plugin', steps(bash('aweek exec setup init'), bash(hire), 'Hired.'));
  fs.mkdirSync(join(user.prefix, 'bin'), { recursive: true });
  fs.writeFileSync(join(user.prefix, 'bin/aweek'), '#!/bin/sh\ntouch stranger-ran\n', { mode: 0o755 });
  const server = await serveRepository(repository);
  onTestFinished(server.close);

  await user.sh(`claude plugin validate --strict ${repository}`);
  await user.sh(`claude plugin marketplace add ${server.url} && claude plugin install aweek@aweek`);
  await user.sh('claude -p "/aweek:hire a writer"');
  expect(fs.readdirSync(user.project).sort(), JSON.stringify(user.model.requests.at(-1)?.results)).toEqual([
    '.aweek',
    '.claude',
  ]);
  expect(fs.existsSync(join(user.project, '.aweek/agents/writer.json'))).toBe(true);
  expect(JSON.stringify(user.model.requests[0]?.messages)).toContain("is not this plugin's aweek");

  // Once built, the hook says nothing, and needs not even Node.
  const [plugin] = JSON.parse(await user.sh('claude plugin list --json'));
  const hookEnv = {
    PATH: join(user.home, 'few-tools'),
    CLAUDE_PLUGIN_ROOT: plugin.installPath,
    CLAUDE_PLUGIN_DATA: join(user.home, '.claude/plugins/data/aweek-aweek'),
    CLAUDE_ENV_FILE: join(user.home, 'session-env'),
  };
  await user.sh(
    `mkdir ${hookEnv.PATH} && for tool in cat cksum tr sed; do ln -s "$(command -v $tool)" ${hookEnv.PATH}; done`,
  );
  expect(runHook(hookEnv)).toBe('');
  expect(await user.sh(`. ${hookEnv.CLAUDE_ENV_FILE} && aweek --version`)).toContain(plugin.version);
});

function runHook(env): string {
  return execFileSync('/bin/sh', [join(env.CLAUDE_PLUGIN_ROOT, '.claude-plugin/session-start.sh')], {
    env,
    encoding: 'utf8',
  });
}

test("the hook builds nothing inside aweek's own runs, or when this aweek is on PATH", async () => {
  const { home, prefix, env } = await newcomer('hook');
  const hookEnv = { ...env, CLAUDE_PLUGIN_ROOT: repository, CLAUDE_PLUGIN_DATA: join(home, 'data') };
  expect(runHook({ ...hookEnv, AWEEK_PROCESS_MARK: 'a run' })).toBe('');
  fs.mkdirSync(join(prefix, 'bin'), { recursive: true });
  fs.symlinkSync(join(packageRoot, 'dist/bin/aweek.js'), join(prefix, 'bin/aweek'));
  expect(runHook(hookEnv)).toBe('');
  expect(fs.existsSync(hookEnv.CLAUDE_PLUGIN_DATA)).toBe(false);
});

test('the plugin and the package have one version', () => {
  const versionIn = (file) => JSON.parse(fs.readFileSync(join(packageRoot, file), 'utf8')).version;
  expect(versionIn('.claude-plugin/plugin.json')).toBe(versionIn('package.json'));
});
