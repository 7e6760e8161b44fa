// A snapshot's path as the project holds it now.

import { ConfigFile } from '../core/config.ts';
import { FileError } from '../core/errors.ts';
import { RUNNER_NAMES } from '../core/fields.ts';
import type { Environment } from '../files/environment.ts';
import { readBytes } from '../files/text-file.ts';
import { statsOf } from '../files/walk.ts';
import type { Files } from '../store/files.ts';
import { identityFileFor } from './listing.ts';
import { agentOf, isIdentity, MAX_FILE } from './paths.ts';
import { isSound } from './soundness.ts';

/** An identity may since have moved to any folder that is searched, the user's own included. */
export function placeOf(files: Files, env: Environment, path: string): string {
  if (!isIdentity(path)) return `${files.dir}/${path}`;
  const runner = files.readCached('config.json', ConfigFile)?.runner ?? RUNNER_NAMES[0];
  return identityFileFor(files, env, { runner }, agentOf(path) ?? '')?.path ?? `${files.dir}/${path}`;
}

/** What cannot be read counts as intact, since it could not be kept if it were replaced. */
export function isIntact(files: Files, env: Environment, path: string): boolean {
  const place = placeOf(files, env, path);
  try {
    const bytes = readBytes(place, MAX_FILE);
    return bytes !== undefined && isSound(path, bytes);
  } catch (error) {
    if (error instanceof FileError) return statsOf(place) !== undefined;
    throw error;
  }
}
