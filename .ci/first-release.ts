// Installs of aweek for the upgrade test: the first release, built from git's history, and then today's in its place.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../src/core/text/text.ts';
import { packageRoot } from '../src/process/installation.ts';

const FIRST_RELEASE = '922439b';
const SOURCES = ['package.json', 'bin', 'src', 'scripts', 'skills', 'templates'];
const PACKED = ['package.json', 'dist/bin', 'dist/chunks', 'skills', 'templates'];
const env = { PATH: '/usr/bin:/bin' };

const linkDependencies = (folder: string) =>
  symlinkSync(join(packageRoot, 'node_modules'), join(folder, 'node_modules'));

/** Only its CLI, with its own build script and today's node_modules, which has every library that it bundles. */
export function buildFirstRelease(folder: string): void {
  mkdirSync(folder);
  const archive = join(folder, 'source.tar');
  const git = ['archive', '--output', archive, FIRST_RELEASE, ...SOURCES];
  const { status, stderr } = spawnSync('git', git, { cwd: packageRoot, encoding: 'utf8' });
  if (status !== 0)
    throw new Error(
      `Commit ${FIRST_RELEASE} cannot be read. In a shallow clone, run \`git fetch --unshallow\`.\n${stderr}`,
    );
  execFileSync('tar', ['-xf', archive], { cwd: folder, env });
  linkDependencies(folder);
  execFileSync(process.execPath, ['scripts/build.mjs', 'cli'], { cwd: folder, env });
}

/** As npm does it: the earlier package is deleted, and the new one is unpacked at the same path. */
export function installPackage(built: string, folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  for (const part of PACKED) cpSync(join(built, part), join(folder, part), { recursive: true });
  linkDependencies(folder);
}

/**
 * A `node` whose clock can be moved. An installed job clears its environment, so the clock has to come with the program:
 * it gives itself out as `process.execPath`, which is what aweek writes into its launcher and starts its workers with.
 */
export function nodeWithClock(folder: string) {
  const [path, offset, preload] = ['node', 'offset', 'preload.cjs'].map((name) => join(folder, name));
  const clock = join(packageRoot, 'test/support/moved-clock.cjs');
  mkdirSync(folder);
  writeFileSync(preload, `require(${JSON.stringify(clock)});\nprocess.execPath = ${JSON.stringify(path)};\n`);
  const script = [
    '#!/bin/sh',
    `read -r TEST_CLOCK_OFFSET_MS <${shellQuote(offset)}`,
    'export TEST_CLOCK_OFFSET_MS',
    `exec ${shellQuote(process.execPath)} --require ${shellQuote(preload)} "$@"`,
  ];
  writeFileSync(path, `${script.join('\n')}\n`, { mode: 0o755 });
  return { path, moveClock: (to: string) => writeFileSync(offset, `${Date.parse(to) - Date.now()}\n`) };
}
