import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

function manifestOf(folder) {
  const file = join(folder, 'package.json');
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
}

/** Installs a package's pinned dependencies unless they are all there. A linked node_modules is someone else's. */
export function installIfNeeded(folder, npmArgs) {
  const modules = join(folder, 'node_modules');
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const { dependencies, devDependencies } = manifestOf(folder);
  const pinned = Object.entries({ ...dependencies, ...devDependencies });
  // npm writes this file last, so an interrupted install lacks it.
  const finished = existsSync(join(modules, '.package-lock.json'));
  if (finished && pinned.every(([name, version]) => manifestOf(join(modules, name)).version === version)) return;
  console.error(`Installing dependencies in ${folder}`);
  // Inside `npm install --global` or `npm pack --dry-run`, npm hands its own settings down through the environment.
  const local = ['--global=false', '--dry-run=false', '--prefix', folder, '--include=dev', '--no-audit', '--no-fund'];
  // Its output goes to stderr, since `npm pack` prints the tarball's name on stdout.
  const { status, error } = spawnSync('npm', [...npmArgs, ...local], { cwd: folder, stdio: ['ignore', 2, 2] });
  if (error) console.error(`npm could not be started: ${error.message}`);
  if (status !== 0) process.exit(1);
}
