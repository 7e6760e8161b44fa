import { readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../files/environment.ts';
import { currentCopy } from './places.ts';

/** Whether this is one of the copies that jobs run. */
export const isJobsCopy = (root: string): boolean => dirname(root).endsWith('/aweek/copies');

/** The version, then when it was built or unpacked: an install from git brings new code under the same version. */
export function buildIdOf(root: string): string {
  if (isJobsCopy(root)) return basename(root);
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return `${version}_${Math.trunc(statSync(join(root, 'dist/bin/aweek.js')).ctimeMs)}`;
}

export function isNewer(build: string, other: string): boolean {
  const [ours = [], theirs = []] = [build, other].map((id) => id.match(/\d+/g)?.map(Number));
  const place = ours.findIndex((number, index) => number !== theirs[index]);
  return (ours[place] ?? 0) > (theirs[place] ?? 0);
}

/** The build that jobs run, if any job was ever installed. */
export function currentBuildId(env: Environment): string | undefined {
  try {
    return basename(readlinkSync(currentCopy(env)));
  } catch {
    return undefined;
  }
}
