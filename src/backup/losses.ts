// Noticing that a project, or a part of it, has vanished. Every command asks, so this runs no git command.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { AweekError, codeOf } from '../core/errors.ts';
import { clip, plural } from '../core/text/text.ts';
import { DAY } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { exists } from '../files/text-file.ts';
import { Files } from '../store/files.ts';
import { identityOf, projectIdOf } from '../store/identity.ts';
import { projectsKnownAt } from '../store/known-projects.ts';
import { deletedSince } from './deletions.ts';
import { agentOf, agentPath, isIdentity } from './paths.ts';
import { ABSENT, dayOf, isUnchanged, locate, type Snapshot, type State, stampAt, Vault } from './state.ts';

export const RESTORE = 'aweek restore';

/** Undefined when the folder holds no project that has been given an id. */
export function ownVault(files: Files, env: Environment): Vault | undefined {
  return projectIdOf(files) === undefined ? undefined : new Vault(env, identityOf(files, env).id);
}

/** The project's own first, then those of the projects that were in its folder before, the latest first. */
export function vaultsAt(files: Files, env: Environment): Vault[] {
  const own = ownVault(files, env);
  const earlier = projectsKnownAt(env, files.dir).filter((id) => id !== own?.projectId);
  return [...(own ? [own] : []), ...earlier.map((id) => new Vault(env, id))];
}

export interface Vanished {
  dir: string;
  vault: Vault;
  latest: Snapshot;
}

export const hasAgents = ({ agents }: Snapshot): boolean => Object.keys(agents).length > 0;

/** A project that was in the folder, and is gone without a teardown. One that had agents comes before one that had none. */
export function vanishedFrom(dir: string, env: Environment): Vanished | undefined {
  const files = new Files(dir);
  const present = exists(files.path('config.json')) ? projectIdOf(files) : undefined;
  const found = projectsKnownAt(env, dir).flatMap((id) => {
    const vault = new Vault(env, id);
    const latest = id === present ? undefined : vault.read('state')?.latest;
    return latest ? { dir, vault, latest } : [];
  });
  return found.find(({ latest }) => hasAgents(latest)) ?? found[0];
}

/** The nearest folder from `start` upward whose project has vanished, unless one with a `.aweek/` is nearer. */
export function vanishedAbove(start: string, env: Environment): Vanished | undefined {
  for (let dir = start; !existsSync(`${dir}/.aweek/config.json`); dir = dirname(dir)) {
    const vanished = vanishedFrom(dir, env);
    if (vanished || dir === dirname(dir) || existsSync(`${dir}/.aweek`)) return vanished;
  }
  return undefined;
}

export function describeSnapshot({ at, agents }: Snapshot): string {
  return `${at.slice(0, 10)} ${at.slice(11, 16)} UTC, with ${plural(Object.keys(agents).length, 'agent')}`;
}

export function describeVanished({ dir, latest }: Vanished): string {
  return `aweek's data in ${dir} has vanished, as after \`git clean -fdx\`. There is a backup from ${describeSnapshot(latest)}.`;
}

/** Turns "there is no project here" into an offer to restore the one that there was. The code stays, for programs. */
export function explainAbsence(error: unknown, dir: string, env: Environment): unknown {
  const vanished = codeOf(error) === 'ENOT_SET_UP' && vanishedFrom(dir, env);
  if (!vanished) return error;
  const hint = `Run \`${RESTORE}\` to bring it back, or \`aweek setup\` to begin again without it.`;
  return new AweekError('ENOT_SET_UP', describeVanished(vanished), hint);
}

export interface Loss {
  /** Relative to the project, but for an identity in the user's own folder. */
  files: string[];
  message: string;
  mend: string;
}

/** What the latest snapshot holds and the project lacks: as that snapshot found it, and agents and identities as of now. */
export async function findLoss(files: Files, env: Environment, known?: State): Promise<Loss | undefined> {
  const state = known ?? ownVault(files, env)?.peek('state');
  if (!state?.latest) return undefined;
  const isGone = (path: string): boolean => !exists(locate(files.dir, path));
  const suspects = new Set([
    ...Object.values(state.sections).flatMap((section) =>
      section?.lost && isUnchanged(files.dir, section) ? section.lost : (section?.lost?.filter(isGone) ?? []),
    ),
    ...Object.keys(state.latest.agents).flatMap((slug) => [`${agentPath(slug)}.json`].filter(isGone)),
    ...Object.values(state.identities).filter(isGone),
  ]);
  if (suspects.size === 0) return undefined;

  const { isIntact } = await import('./intact.ts');
  const wasDeleted = deletedSince(files, state.latest.agents);
  const names = [...suspects]
    .filter((path) => !wasDeleted(agentOf(path) ?? '') && !isIntact(files, env, path))
    .map((path) => (isIdentity(path) && state.identities[agentOf(path) ?? '']) || path);
  const lost = [...new Set(names)].sort();
  if (lost.length === 0) return undefined;
  const subject = lost.length === 1 ? '1 file has vanished or is' : `${lost.length} files have vanished or are`;
  return {
    files: lost,
    message: `${subject} damaged: ${clip(lost.join(', '), 200)}.`,
    mend: RESTORE,
  };
}

export function hasIdentityBackup(files: Files, env: Environment, slug: string): boolean {
  return Object.hasOwn(ownVault(files, env)?.read('state')?.identities ?? {}, slug);
}

export interface LostRuns {
  /** The agents of the latest snapshot. One of them may have vanished whole. */
  slugs: string[];
  /** Undefined unless run records have vanished, so that the agent's budget would start again from nothing. */
  errorFor(slug: string): AweekError | undefined;
}

/** `weekStart` is the budget's. An agent's index is read only if its runs have changed since the snapshot. */
export function lostRuns(files: Files, env: Environment, weekStart: number): LostRuns {
  const id = projectIdOf(files);
  const vault = id === undefined ? undefined : new Vault(env, id);
  const state = vault?.peek('state');
  const { agents = {} } = state?.latest ?? {};
  const isGone = (path: string): boolean => !exists(locate(files.dir, path));
  const errorFor = (slug: string): AweekError | undefined => {
    const [runs, section] = [`${agentPath(slug)}/runs`, state?.sections[`records-${slug}`]];
    const [folder, stamp] = [`${runs}/`, stampAt(locate(files.dir, runs))];
    // No file leaves a folder without changing its stamp.
    const suspects =
      section && (section.watched[runs] ?? ABSENT) === stamp
        ? (section.lost ?? [])
        : Object.keys(vault?.peek(`index/records-${slug}`) ?? {});
    // A file is named for the day on which its runs began, and a run can last into the next.
    const first = stamp === ABSENT ? folder : folder + dayOf(weekStart - DAY);
    const isLost = suspects.some((path) => path.startsWith(folder) && path >= first && isGone(path));
    if (!isLost || !Object.hasOwn(agents, slug) || deletedSince(files, agents)(slug)) return undefined;
    const message = `The run records of ${slug} have vanished, so its spend is unknown and it is held.`;
    return new AweekError('ELOST', message, RESTORE);
  };
  return { slugs: Object.keys(agents), errorFor };
}
