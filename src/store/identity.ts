// Which project a folder is. Its id stays the same through a move, and a copy gets one of its own.
import { statSync } from 'node:fs';
import { type Static, Type } from '@sinclair/typebox';
import { messageOf } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';
import { digest } from '../files/ids.ts';
import { exists } from '../files/text-file.ts';
import { Files, type Transaction } from './files.ts';
import { lastSeenAt, noteSeenAt, projectsKnownAt } from './known-projects.ts';
import { log } from './log.ts';
import type { Project } from './project.ts';
import { agentSlugs } from './records/agents.ts';
import { notify } from './records/notifications.ts';

const IDENTITY = 'project.json';
const JOB_RECORDS = ['heartbeat/job.json', 'heartbeat/login-service.json'] as const;

const Identity = Type.Object({
  id: Type.String({ pattern: '^[0-9a-f]{16}$' }),
  dir: Type.String(),
  /** Where the original was when this copy was noticed. */
  copiedFrom: Type.Optional(Type.String()),
  /** Set from a move until its worktrees have followed. */
  movedFrom: Type.Optional(Type.String()),
});
export type Identity = Static<typeof Identity>;

const JobPlace = Type.Object({ projectDir: Type.String() });

/** Undefined until the project is first changed. In a copy that nothing has changed yet, it is still the original's. */
export function projectIdOf(files: Files): string | undefined {
  return files.readCached(IDENTITY, Identity)?.id;
}

/** What the project's identity is, or will be once `ensureIdentity` has stored it. Writes nothing. */
export function identityOf(files: Files, env: Environment): Identity {
  const { dir } = files;
  const claimed = files.readCached(IDENTITY, Identity) ?? presumedIdentity(files, env);
  if (!claimed) return { id: unusedId(env, dir), dir };
  const original = [claimed.dir, lastSeenAt(env, claimed.id)].find(
    (other) => other !== undefined && holdsProject(other, claimed.id) && !isSameFolder(other, dir),
  );
  if (original) return { id: unusedId(env, dir), dir, copiedFrom: original };
  return claimed.dir === dir ? claimed : { ...claimed, dir, movedFrom: claimed.dir };
}

/** Stores the identity of a new, moved or copied project. Call it before anything that acts on the project's behalf. */
export function ensureIdentity(project: Project, env: Environment): string {
  const stored = project.readCached(IDENTITY, Identity);
  if (stored?.dir === project.dir && lastSeenAt(env, stored.id) === project.dir) return stored.id;
  const { id, dir } = project.transact((tx) => {
    const before = tx.readCached(IDENTITY, Identity);
    const identity = identityOf(tx, env);
    if (identity.id !== before?.id || identity.dir !== before.dir) tx.write(IDENTITY, Identity, identity);
    if (identity.copiedFrom && identity.id !== before?.id) {
      // The installed jobs are the original's.
      for (const record of JOB_RECORDS) tx.remove(record);
      const notice = { key: `copy:${identity.id}`, title: 'This project is a copy', body: describeCopy(identity) };
      notify(tx, { kind: 'problem', ...notice, mend: 'aweek doctor' }, Date.now());
    }
    return identity;
  });
  try {
    noteSeenAt(env, id, dir);
  } catch (error) {
    // A home folder that cannot be written to must not stop the work.
    log(project, env, `The project's location could not be noted: ${messageOf(error)}`);
  }
  return id;
}

export function movedFrom(files: Files): string | undefined {
  return files.readCached(IDENTITY, Identity)?.movedFrom;
}

export function forgetMove(tx: Transaction): void {
  const stored = tx.readCached(IDENTITY, Identity);
  if (stored) tx.write(IDENTITY, Identity, { ...stored, movedFrom: undefined });
}

export function describeCopy({ dir, copiedFrom }: Identity): string {
  return `${dir} is a copy of ${copiedFrom}. It has its own worktrees, backups and budgets, and leaves the original alone. If both have a heartbeat, each runs the tasks that they share.`;
}

/**
 * For a project with agents but no stored identity: it has lost the file, or is from before there was one. Then it was
 * known by the digest of its path, which also names its worktrees' folder, and its installed job says what that path was.
 */
function presumedIdentity(files: Files, env: Environment): Identity | undefined {
  if (agentSlugs(files).length === 0) return undefined;
  const dir = files.readCached(JOB_RECORDS[0], JobPlace)?.projectDir ?? files.dir;
  return { id: projectsKnownAt(env, files.dir)[0] ?? projectsKnownAt(env, dir)[0] ?? digest(dir), dir };
}

function holdsProject(dir: string, id: string): boolean {
  const files = new Files(dir);
  return exists(files.path('config.json')) && (projectIdOf(files) ?? digest(dir)) === id;
}

/** One folder can have several paths: through a link left at its old place, a second mount or another letter case. */
function isSameFolder(a: string, b: string): boolean {
  const [first, second] = [statSync(a), statSync(b)];
  return first.ino === second.ino && first.dev === second.dev;
}

/** It follows from the path, so that reading can tell it before anything is stored. */
function unusedId(env: Environment, dir: string): string {
  let id = digest(dir);
  while (lastSeenAt(env, id) !== undefined) id = digest(id);
  return id;
}
