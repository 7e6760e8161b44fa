// This user's projects, each with a private folder outside the project and a link to where it was last seen.
import { mkdirSync, readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../files/environment.ts';
import { statsOf, walk } from '../files/walk.ts';
import { userFolder } from './user-folder.ts';

export function projectsFolder(env: Environment): string {
  return join(userFolder(env), 'projects');
}

/** For what must outlive the project's own folder. */
export function projectHome(env: Environment, id: string): string {
  return join(projectsFolder(env), id);
}

// A file that holds the path would do as well, but a link is written and read whole in one call.
const linkOf = (env: Environment, id: string): string => join(projectHome(env, id), 'location');

export function lastSeenAt(env: Environment, id: string): string | undefined {
  return statsOf(linkOf(env, id))?.isSymbolicLink() ? readlinkSync(linkOf(env, id)) : undefined;
}

export function noteSeenAt(env: Environment, id: string, dir: string): void {
  const draft = `${linkOf(env, id)}.${process.pid}`;
  mkdirSync(projectHome(env, id), { recursive: true, mode: 0o700 });
  rmSync(draft, { force: true });
  symlinkSync(dir, draft);
  renameSync(draft, linkOf(env, id));
}

function knownIds(env: Environment): string[] {
  return walk(projectsFolder(env), '', { skip: (name, path) => name !== path }).entries.map(({ path }) => path);
}

/** Where each project was last seen. It may be gone from there. */
export function knownFolders(env: Environment): string[] {
  return knownIds(env).flatMap((id) => lastSeenAt(env, id) ?? []);
}

/** The ids of the projects that were last seen in `dir`, the latest to arrive there first. */
export function projectsKnownAt(env: Environment, dir: string): string[] {
  const arrival = (id: string): number => statsOf(linkOf(env, id))?.mtimeMs ?? 0;
  return knownIds(env)
    .filter((id) => lastSeenAt(env, id) === dir)
    .sort((a, b) => arrival(b) - arrival(a));
}
