// Applies a restore plan in an order that is safe against a kill: what it replaces is saved first, each loose file
// appears whole, and the records are written together, last. Until then a vanished project has no settings, so no tick
// runs in it.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { codeOf } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';
import { makeFolderIn } from '../files/folders.ts';
import { readBytes } from '../files/text-file.ts';
import { statsOf } from '../files/walk.ts';
import type { Project } from '../store/project.ts';
import { withDraft } from './draft.ts';
import { placeOf } from './intact.ts';
import { CONFIG, DATA, isIdentity, isWork, MAX_FILE } from './paths.ts';
import { type Plan, pathsOf, presentText } from './plan.ts';
import type { Repository } from './repository.ts';
import { latestOf } from './retention.ts';
import type { Snapshot } from './state.ts';

const inData = (path: string): string => path.slice(DATA.length + 1);

/** Undefined when the plan replaces nothing. */
export function keepReplaced(
  project: Project,
  env: Environment,
  plan: Plan,
  repository: Repository,
): Snapshot | undefined {
  return withDraft(repository, (draft) => {
    for (const path of pathsOf(plan)) {
      const bytes = isWork(path) ? undefined : readBytes(placeOf(project, env, path), MAX_FILE);
      if (bytes) draft.put(path, bytes);
    }
    if (draft.isEmpty) return undefined;
    const latest = latestOf(repository.snapshots());
    return draft.commit({ kind: 'replaced', agents: latest?.agents ?? {} }, latest?.tree);
  });
}

/** An agent may have left a link or a file where one of the folders was. */
function isBlocked(project: Project, path: string): boolean {
  const parts = inData(dirname(path)).split('/');
  return parts.some(
    (_, at) => at >= 2 && statsOf(project.path(parts.slice(0, at + 1).join('/')))?.isDirectory() === false,
  );
}

function putFile(project: Project, place: string, bytes: Buffer, mode: number): void {
  const isData = place.startsWith(`${project.dataDir}/`);
  if (isData) makeFolderIn(project.dataDir, dirname(relative(project.dataDir, place)));
  else mkdirSync(dirname(place), { recursive: true });
  const draft = isData ? project.path('.restoring') : `${place}.restoring`;
  rmSync(draft, { force: true });
  writeFileSync(draft, bytes, { mode, flush: true, flag: 'wx' });
  renameSync(draft, place);
}

/** Returns the deliverables that could not be put back. */
export function apply(project: Project, env: Environment, { loose, records }: Plan): string[] {
  const skipped: string[] = [];
  for (const { repository, files } of loose)
    for (const [{ path, executable }, bytes] of repository.read(files)) {
      const put = (): void =>
        putFile(project, placeOf(project, env, path), bytes, isIdentity(path) ? 0o644 : executable ? 0o700 : 0o600);
      if (!isWork(path)) put();
      else if (isBlocked(project, path) || !succeeds(put)) skipped.push(path);
    }
  project.transact((tx) => {
    for (const [path, textFor] of [...records].sort(([a], [b]) => Number(a === CONFIG) - Number(b === CONFIG))) {
      const present = presentText(tx, path);
      const text = textFor(present);
      if (text === undefined) tx.remove(inData(path));
      else if (text !== present) tx.writeText(inData(path), text);
    }
    if (records.size > 0) tx.remove('cache/weeks');
  });
  return skipped;
}

/** A read-only folder, or a path that is too long here, skips only its own files. */
function succeeds(put: () => void): boolean {
  try {
    put();
    return true;
  } catch (error) {
    if (['EACCES', 'EPERM', 'ENAMETOOLONG', 'EILSEQ', 'EISDIR'].includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}
