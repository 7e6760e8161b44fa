// Builds the plugin's own source into its data folder, since installing a plugin runs no build.
// It never asks a registry for `aweek`: the public package of that name is another project's.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const [build, onPath] = process.argv.slice(2);
const root = fileURLToPath(new URL('..', import.meta.url));
const NOT_SOURCE = ['node_modules', 'dist', 'test', 'docs', '.git', '.aweek'];

/** The other project has the same name and layout, so the description tells them apart. */
function identityOf(folder) {
  const file = join(folder, 'package.json');
  const { name, version, description } = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
  return JSON.stringify([name, version, description]);
}

function buildInto(draft) {
  const run = (command, ...args) => execFileSync(command, args, { cwd: draft, stdio: 'pipe', maxBuffer: 2 ** 26 });
  for (const name of fs.readdirSync(root).filter((entry) => !NOT_SOURCE.includes(entry))) {
    fs.cpSync(join(root, name), join(draft, name), { recursive: true });
  }
  // A checkout that serves as the marketplace has its dependencies already.
  const fetched = fs.existsSync(join(root, 'node_modules/vite'));
  if (fetched) fs.symlinkSync(join(root, 'node_modules'), join(draft, 'node_modules'));
  run(process.execPath, 'scripts/prepare.mjs');
  if (!fetched) run('npm', 'prune', '--omit=dev', '--ignore-scripts', '--no-audit', '--no-fund');
  fs.mkdirSync(join(draft, 'path'));
  fs.symlinkSync('../dist/bin/aweek.js', join(draft, 'path/aweek'));
}

/** The latest of the older builds stays, for sessions that are still open. */
function dropOldBuilds() {
  const folders = fs.readdirSync(dirname(build)).filter((name) => name !== basename(build) && !name.includes('.'));
  const older = folders.map((name) => join(dirname(build), name));
  older.sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
  for (const folder of older.slice(1)) fs.rmSync(folder, { recursive: true, force: true });
}

function provide() {
  if (onPath && identityOf(join(fs.realpathSync(onPath), '../../..')) === identityOf(root)) return;
  fs.mkdirSync(dirname(build), { recursive: true });
  // Two sessions may start at once, so each builds apart and the first to finish wins.
  const draft = fs.mkdtempSync(`${build}.`);
  try {
    buildInto(draft);
    if (!fs.existsSync(join(build, 'path/aweek'))) {
      fs.rmSync(build, { recursive: true, force: true });
      fs.renameSync(draft, build);
    }
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  dropOldBuilds();
  // Any command brings an installed heartbeat up to this build.
  execFileSync(process.execPath, [join(build, 'path/aweek'), 'exec'], { stdio: 'ignore' });
  if (onPath) console.log(`${onPath} is not this plugin's aweek, so Claude Code's sessions use ${build}/path/aweek.`);
}

try {
  provide();
} catch (error) {
  console.log(`The aweek plugin could not build itself, and will try again at the next start. Tell the user:
${error.message.slice(-1500)}
It needs Node 20.19 or later, npm and a network. The npm package named aweek is another project's and is no substitute.`);
}
