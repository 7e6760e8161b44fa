// What is remembered of a project's latest snapshot, so that telling whether anything changed takes no git command.
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { clip } from '../core/text/text.ts';
import type { Environment } from '../files/environment.ts';
import { projectHome } from '../store/known-projects.ts';
import { readRemembered } from '../store/remembered.ts';
import type { Section } from './paths.ts';

export interface Snapshot {
  id: string;
  /** The name of its git branch. These sort in the order in which they were made, whatever the clock said. */
  branch: string;
  tree: string;
  at: string;
  /** A `replaced` one holds what a restore wrote over, and is never the latest. */
  kind: 'snapshot' | 'replaced';
  /** By slug, when an agent of that name had last been deleted. Mostly empty. */
  agents: Record<string, string>;
}

export interface SectionState {
  /** By path, its stamp. While none differs, the section counts as unchanged. */
  watched: Record<string, string>;
  bytes: number;
  /** Vital files that are gone or damaged. The snapshot keeps their last sound versions. */
  lost?: string[];
  /** A few of the things that could not be copied, each with its reason. */
  leftOut?: string[];
}

export interface State {
  latest?: Snapshot;
  sections: Partial<Record<Section, SectionState>>;
  /** By slug, where its identity was last found: relative to the project, or absolute when it is the user's. */
  identities: Record<string, string>;
  /** The UTC day on which every file was last looked at, watched or not. */
  checkedOn?: string;
  /** The repository's size after it was last packed. */
  packedBytes?: number;
}

/** By path, a file's stamp and how the snapshot holds it. */
export type Index = Record<string, Stored & { stamp: string }>;

export interface Stored {
  hash: string;
  size: number;
  executable?: boolean;
}

export interface Failure {
  at: string;
  message: string;
  /** It ran into git's deadline, so trying again after every run would hold the work up. */
  hung: boolean;
}

interface Notes {
  state: State;
  failure: Failure;
  /** It exists from before a snapshot is stored until the state and the indexes agree with it. */
  unfinished: true;
  /** The latest snapshot when the owner was told that the project had vanished. */
  announced: string;
  [index: `index/${string}`]: Index;
}

/** One project's folder of backups. Everything in it but the repository can be rebuilt, so nothing here is synced. */
export class Vault {
  readonly projectId: string;
  readonly folder: string;

  constructor(env: Environment, projectId: string) {
    this.projectId = projectId;
    this.folder = join(projectHome(env, projectId), 'backups');
  }

  get lockFile(): string {
    return this.path('backup.lock');
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  /** A damaged note counts as none. */
  read<Name extends keyof Notes>(name: Name): Notes[Name] | undefined {
    try {
      return JSON.parse(readFileSync(this.path(`${name}.json`), 'utf8'));
    } catch {
      return undefined;
    }
  }

  /** The same, but parsed again only when the file changes. The value is shared: never mutate it. */
  peek<Name extends keyof Notes>(name: Name): Readonly<Notes[Name]> | undefined {
    try {
      return readRemembered(this.path(`${name}.json`), Infinity, name, (bytes) => JSON.parse(bytes.toString()));
    } catch {
      return undefined;
    }
  }

  write<Name extends keyof Notes>(name: Name, value: Notes[Name]): void {
    const file = this.path(`${name}.json`);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.new`, JSON.stringify(value), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  }

  remove(name: keyof Notes): void {
    rmSync(this.path(`${name}.json`), { force: true });
  }
}

export const ABSENT = 'absent';

export function stampFrom({ ino, size, ctimeMs }: { ino: number; size: number; ctimeMs: number }): string {
  return `${ino} ${size} ${ctimeMs}`;
}

export const locate = (projectDir: string, path: string): string =>
  path.startsWith('/') ? path : `${projectDir}/${path}`;

export function stampAt(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats ? stampFrom(stats) : ABSENT;
  } catch {
    return ABSENT;
  }
}

export function isUnchanged(projectDir: string, section: SectionState | undefined): boolean {
  if (!section) return false;
  for (const path in section.watched) if (stampAt(locate(projectDir, path)) !== section.watched[path]) return false;
  return true;
}

export const dayOf = (instant: number): string => new Date(instant).toISOString().slice(0, 10);

/** A new agent shows too, since the identities' section watches the folder of agents. */
export function isCurrent(projectDir: string, state: State | undefined): boolean {
  if (state?.checkedOn !== dayOf(Date.now())) return false;
  return Object.values(state.sections).every((section) => isUnchanged(projectDir, section));
}

/** A sentence about what the latest snapshot lacks, if it lacks anything. */
export function leftOutOf({ sections }: State): string | undefined {
  const notes = Object.values(sections).flatMap((section) => section?.leftOut ?? []);
  return notes.length > 0 ? `Not backed up: ${clip(notes.join('; '), 600)}.` : undefined;
}
