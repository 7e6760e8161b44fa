// Jobs run from a copy of aweek that npm, npx and a plugin update cannot take away.
// Each build gets a folder that never changes, since a worker loads its chunks long after it starts.
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { AweekError } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';
import { userFolder } from '../store/user-folder.ts';
import { buildIdOf, currentBuildId } from './build-id.ts';
import { currentCopy, lockForUser } from './places.ts';
import type { Step } from './steps.ts';
import { commandLines } from './tool.ts';

const PARTS = ['package.json', 'dist/bin', 'dist/chunks', 'dist/spa', 'skills', 'templates'];

function copyDependency(name: string, from: string, to: string): void {
  const folders = createRequire(join(from, 'package.json')).resolve.paths(name) ?? [];
  const found = folders.map((folder) => join(folder, name)).find((folder) => existsSync(folder));
  if (!found) throw new AweekError('EBROKEN_INSTALL', `aweek's dependency ${name} is missing.`, 'Install aweek again.');
  const [source, target] = [realpathSync(found), join(to, 'node_modules', name)];
  cpSync(source, target, { recursive: true, filter: (path) => path !== join(source, 'node_modules') });
  const { dependencies = {} } = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));
  for (const dependency of Object.keys(dependencies)) copyDependency(dependency, source, target);
}

function copyPackage(root: string, folder: string): void {
  const draft = `${folder}.draft`;
  rmSync(draft, { recursive: true, force: true });
  for (const part of PARTS.filter((name) => existsSync(join(root, name)))) {
    cpSync(join(root, part), join(draft, part), { recursive: true });
  }
  // Everything else is bundled.
  copyDependency('fs-native-extensions', root, draft);
  rmSync(folder, { recursive: true, force: true });
  renameSync(draft, folder);
}

/** A process names its copy on its command line. Without `ps` nothing shows a copy to be idle, and all stay. */
async function dropIdleCopies(copies: string, kept: (string | undefined)[], env: Environment): Promise<void> {
  const lines = await commandLines(env);
  if (!lines) return;
  const running = [...lines.values()].join('\n');
  for (const id of readdirSync(copies)) {
    if (!kept.includes(id) && !running.includes(`/${id}/`)) rmSync(join(copies, id), { recursive: true, force: true });
  }
}

/** Makes the package at `root` the one that jobs run, in one atomic step. */
export async function refreshCopy(root: string, env: Environment): Promise<Step> {
  const step = { name: 'copy of aweek', path: currentCopy(env) };
  const copies = join(userFolder(env), 'copies');
  const id = buildIdOf(root);
  const lock = await lockForUser(env, 'copies');
  try {
    const previous = currentBuildId(env);
    const whole = existsSync(join(copies, id, 'dist/bin/aweek.js'));
    if (whole && previous === id) return { ...step, outcome: 'skipped' };
    if (!whole) copyPackage(root, join(copies, id));
    const link = `${step.path}.draft`;
    rmSync(link, { force: true });
    symlinkSync(join('copies', id), link);
    renameSync(link, step.path);
    // A launcher may have chosen the previous copy a moment ago and not started it yet.
    await dropIdleCopies(copies, [id, previous], env);
    return { ...step, outcome: previous ? 'updated' : 'created' };
  } finally {
    lock.release();
  }
}
