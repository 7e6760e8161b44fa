// `npx tsx scripts/make-fixture.ts FOLDER`: lives fixture/story.ts with the built CLI, and stores the project that it leaves.
// Ids and seconds differ from one making to the next, so the test of a fixture finds its tasks by their titles.
import { execFile, execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import { ownProgram, packageRoot } from '../src/process/installation.ts';
import type { Operations } from '../src/skills/registry.ts';
import { hostEnv } from '../test/support/hosts.ts';
import { startModel } from '../test/support/scripted-model.ts';
import { FILES, liveTwoDays, script } from './fixture/story.ts';

const [target] = process.argv.slice(2);
if (!target || fs.existsSync(target)) {
  console.error('Name a folder that does not exist yet, such as test/fixtures/format-2. A fixture is never changed.');
  process.exit(2);
}

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'aweek-fixture-')));
const [dir, home] = [join(root, 'project'), join(root, 'home')];
const model = await startModel(script);
const env = hostEnv('stand-in', { home, modelUrl: model.url });

const git = (...args: string[]): string => execFileSync('git', args, { cwd: dir, env, encoding: 'utf8' });

async function cli(args: string[], stdin = ''): Promise<string> {
  const [node, program] = ownProgram('aweek');
  const started = promisify(execFile)(node, [program, ...args], { cwd: dir, env });
  started.child.stdin?.on('error', () => {}).end(stdin);
  return (await started).stdout;
}

/** Through `aweek exec`, since only a new process takes the moved clock. */
const operationsOf = (module: string): object =>
  new Proxy(
    {},
    {
      get: (_, name: string) => async (input: object) =>
        JSON.parse(await cli(['exec', module, name, '--input-json', '-'], JSON.stringify(input))),
    },
  );
const aweek = new Proxy({}, { get: (_, module: string) => operationsOf(module) }) as Operations;

function moveClock(to: string): void {
  env.TEST_CLOCK_OFFSET_MS = String(Date.parse(to) - Date.now());
  env.NODE_OPTIONS = `--require ${JSON.stringify(join(packageRoot, 'test/support/moved-clock.cjs'))}`;
}

function makeRepository(): void {
  fs.mkdirSync(dir);
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(join(dir, name), text);
  git('init', '--quiet', '--initial-branch', 'main');
  git('config', 'user.name', 'Owner');
  git('config', 'user.email', 'owner@example.com');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Start');
}

/** The files under a folder, by their names in the fixture. A link is stored as `NAME.link`, which holds its target. */
function filesOf(folder: string, storedAs: string): [name: string, text: string][] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry): [string, string][] => {
    const [path, name] = [join(folder, entry.name), join(storedAs, entry.name)];
    // Locks and staging hold nothing at rest, and a .gitignore would hide the fixture from this repository.
    if (entry.name.startsWith('.')) return [];
    if (entry.isSymbolicLink()) return [[`${name}.link`, fs.readlinkSync(path)]];
    return entry.isDirectory() ? filesOf(path, name) : [[name, fs.readFileSync(path, 'utf8')]];
  });
}

function store(folder: string): void {
  const files = [
    ...filesOf(join(dir, '.aweek'), 'aweek'),
    ...filesOf(join(dir, '.claude'), 'claude'),
    ...filesOf(join(home, '.stand-in'), 'conversations'),
    ['repository.txt', git('fast-export', '--all')] as const,
  ].map(([name, text]) => [name, text.replaceAll(root, '{{root}}')] as const);
  const local = ['aweek-fixture-', packageRoot, process.execPath, model.url];
  const leak = files.find(([, text]) => local.some((path) => text.includes(path)));
  if (leak) throw new Error(`${leak[0]} holds a path of this machine, so no fixture was stored.`);
  for (const [name, text] of files) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), text);
  }
  console.log(`Stored ${files.length} files in ${relative('.', folder)}.`);
}

try {
  makeRepository();
  await liveTwoDays({ aweek, moveClock, tick: async () => void (await cli(['heartbeat', '--wait'])) });
  store(target);
} finally {
  await model.close();
  fs.rmSync(root, { recursive: true, force: true });
}
