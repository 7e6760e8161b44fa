// Which checkouts are linked to a server. The records lie in the user's folder, where git neither cleans nor commits.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { AweekError, FileError } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';
import { digest } from '../files/ids.ts';
import { userFolder } from './user-folder.ts';

export interface Link {
  /** The checkout on this machine. */
  dir: string;
  /** Tells the folder again once it is renamed. */
  folderId: string;
  /** As `ssh` takes it. */
  host: string;
  /** The project's folder there. */
  path: string;
  /** What starts aweek there. */
  command: string;
  /** Set while the team is being moved. Once it is `switching`, only the server knows which side has the team. */
  move?: { id: string; stage: 'copying' | 'switching' };
}

export interface FoundLink extends Link {
  file: string;
}

const linksFolder = (env: Environment): string => join(userFolder(env), 'links');
export const linkFile = (env: Environment, dir: string): string => join(linksFolder(env), `${digest(dir)}.json`);

export function folderIdOf(dir: string): string {
  const stats = statSync(dir, { throwIfNoEntry: false });
  // Without a time of birth, a new folder could pass for a deleted one whose number it got.
  return stats?.birthtimeMs ? `${stats.ino}-${stats.birthtimeMs}` : '';
}

export function addressOf({ host, path }: Pick<Link, 'host' | 'path'>): string {
  return `${host.replace(/[^@]*:[^@]*$/, '[$&]')}:${path}`;
}

function readLink(file: string): FoundLink | undefined {
  try {
    const link: Link = JSON.parse(readFileSync(file, 'utf8'));
    const isSound = [link.dir, link.host, link.path, link.command].every((text) => typeof text === 'string');
    return isSound ? { ...link, file } : undefined;
  } catch {
    return undefined;
  }
}

/** The link of the folder that was named; else the nearest one upward, unless a project is nearer. */
export function findLink(named: string | undefined, env: Environment): FoundLink | undefined {
  const folder = linksFolder(env);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  if (names.length === 0) return undefined;
  const renamed = names.flatMap((name) => readLink(join(folder, name)) ?? []).filter(({ dir }) => !existsSync(dir));
  const start = resolve(named ?? '.');
  for (let dir = existsSync(start) ? realpathSync(start) : start; ; dir = dirname(dir)) {
    const file = linkFile(env, dir);
    const link = names.includes(basename(file))
      ? (readLink(file) ?? damaged(file, dir))
      : renamed.find(({ folderId }) => folderId && folderId === folderIdOf(dir));
    if (link) return { ...link, dir };
    if (named !== undefined || dir === dirname(dir) || existsSync(join(dir, '.aweek'))) return undefined;
  }
}

function damaged(file: string, dir: string): never {
  throw new FileError(file, `the link of ${dir} is damaged.`, 'Delete the file, then run `aweek link` again.');
}

/** For whatever would act on a linked checkout's own folder, which holds no team. */
export function refuseIfLinked(named: string | undefined, env: Environment): void {
  const link = findLink(named, env);
  if (!link) return;
  throw new AweekError(
    'ELINKED',
    `The team of ${link.dir} ${link.move ? 'is being moved to' : 'lives on'} ${addressOf(link)}, and only the aweek command reaches it there.`,
    'Call `aweek exec` or a new `aweek mcp` from here, or run this program on the server.',
  );
}
