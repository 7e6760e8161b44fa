// What each section holds on the disk now, and what to watch in order to see it change.
import { type Stats, statSync } from 'node:fs';
import { relative } from 'node:path';
import { Agent } from '../core/agent.ts';
import type { Config } from '../core/config.ts';
import type { Environment } from '../files/environment.ts';
import { type Entry, walk } from '../files/walk.ts';
import { ALL_RUNNERS } from '../runners/descriptions.ts';
import type { Files } from '../store/files.ts';
import { findIdentityFile, type IdentityFile, newIdentityPath } from '../subagents/discovery.ts';
import { agentOf, agentPath, CONFIG, DATA, HEARTBEAT_RECORDS, isEditedByHand, isEphemeral, isWork } from './paths.ts';
import { locate } from './state.ts';

const MAX_RECORDS = 200_000;
const MAX_WORK = 20_000;

export interface Found extends Entry {
  /** Where it is read from, when that is not `path`. */
  source?: string;
}

export interface Listing {
  /** The most wanted first. Each may be of any type but a folder. */
  files: Found[];
  /** Always watched, whether or not they exist. A folder's stats are read before its contents. */
  landmarks: [path: string, stats: Stats | undefined][];
  /** Worth watching too, as far as there is room: the latest to change first. */
  recent: Entry[];
  /** The folders that could not be listed whole. */
  partial: string[];
}

function statFollowingLinks(projectDir: string, path: string): Stats | undefined {
  try {
    return statSync(locate(projectDir, path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

const landmarksAt = (projectDir: string, paths: string[]): Listing['landmarks'] =>
  paths.map((path) => [path, statFollowingLinks(projectDir, path)]);

const newestFirst = (a: Entry, b: Entry): number => b.stats.mtimeMs - a.stats.mtimeMs;

/** Only the owner and aweek write here, so a link to a file, as a shared `.env` may be, is followed. */
function listRecords(projectDir: string, folder: string, singles: string[], skip: (path: string) => boolean): Listing {
  const landmarks = landmarksAt(projectDir, [folder, ...singles]);
  const files = landmarks.slice(1).flatMap(([path, stats]) => (stats ? { path, stats } : []));
  if (!landmarks[0]?.[1]) return { files, landmarks, recent: [], partial: [] };
  const { entries, whole } = walk(`${projectDir}/${folder}`, '', {
    skip: (_, path) => isEphemeral(`${folder}/${path}`) || skip(`${folder}/${path}`),
    maxEntries: MAX_RECORDS,
  });
  for (const { path: below, stats } of entries) {
    const path = `${folder}/${below}`;
    if (stats.isDirectory()) landmarks.push([path, stats]);
    else files.push({ path, stats: (stats.isSymbolicLink() && statFollowingLinks(projectDir, path)) || stats });
  }
  // An editor may write in place, which its folder does not show.
  for (const { path, stats } of files) if (isEditedByHand(path) && stats.isFile()) landmarks.push([path, stats]);
  files.sort(newestFirst);
  return { files, landmarks, recent: files, partial: whole ? [] : [folder] };
}

export function listProject(projectDir: string): Listing {
  const skip = (path: string): boolean => path === CONFIG || agentOf(path) !== undefined;
  return listRecords(projectDir, DATA, [CONFIG, ...HEARTBEAT_RECORDS], skip);
}

export function listAgent(projectDir: string, slug: string): Listing {
  return listRecords(projectDir, agentPath(slug), [`${agentPath(slug)}.json`], isWork);
}

export function listWork(projectDir: string, slug: string): Listing {
  const home = agentPath(slug);
  // A run may write anywhere in these, and its record is written last.
  const landmarks = landmarksAt(projectDir, [`${home}/runs`, `${home}/artifacts`, `${home}/transcripts`]);
  const listing: Listing = { files: [], landmarks, recent: [], partial: [] };
  for (const folder of ['artifacts', 'transcripts']) {
    const { entries, whole } = walk(`${projectDir}/${home}`, folder, {
      skip: (_, path) => /\/\.git\//i.test(path),
      maxEntries: MAX_WORK,
    });
    if (!whole) listing.partial.push(`${home}/${folder}`);
    const found = entries.sort(newestFirst).map(({ path, stats }) => ({ path: `${home}/${path}`, stats }));
    listing.files.push(...found.filter(({ path, stats }) => !stats.isDirectory() || isGitFolder(path)));
    // Only a run writes a transcript.
    if (folder === 'artifacts') listing.recent = found;
  }
  return listing;
}

/** git refuses to store a path with this name in it. */
export const isGitFolder = (path: string): boolean => /\/\.git(\/|$)/i.test(path);

export function identityFileFor(
  files: Files,
  env: Environment,
  config: Pick<Config, 'runner'>,
  slug: string,
): IdentityFile | undefined {
  const runner = files.readCached(`agents/${slug}.json`, Agent)?.runner ?? config.runner;
  return findIdentityFile({ projectDir: files.dir, runner, env }, slug);
}

/** One from the user's own folder is filed under the project's, which is where a restore puts it. */
export function listIdentities(files: Files, env: Environment, config: Config, slugs: readonly string[]): Listing {
  const folders = ALL_RUNNERS.flatMap(({ identities }) => [
    ...identities.projectFolders,
    ...identities.userFolders(env),
  ]);
  const landmarks = landmarksAt(files.dir, [`${DATA}/agents`, CONFIG, ...folders]);
  const found = slugs.flatMap((slug): Found[] => {
    const file = identityFileFor(files, env, config, slug);
    const stats = file && statFollowingLinks(files.dir, file.path);
    if (!file || !stats) return [];
    const source = file.scope === 'project' ? relative(files.dir, file.path) : file.path;
    landmarks.push([source, stats]);
    return [{ path: file.scope === 'project' ? source : newIdentityPath(file.host, slug), source, stats }];
  });
  return { files: found, landmarks, recent: [], partial: [] };
}
