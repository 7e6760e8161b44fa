// Taking a snapshot, and keeping the repository within its limit.
import { mkdirSync } from 'node:fs';
import { codeOf } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';
import { MEBIBYTE } from '../files/text-file.ts';
import { readConfig } from '../store/config.ts';
import { waitForLock } from '../store/locks.ts';
import type { Project } from '../store/project.ts';
import { withDraft } from './draft.ts';
import { agentOf, isIdentity, type Section, sectionOf } from './paths.ts';
import { Repository } from './repository.ts';
import { latestOf, worthKeeping } from './retention.ts';
import { Scan } from './scan.ts';
import { dayOf, type Index, type State, type Vault } from './state.ts';

const MAX_PACKS = 100;

/** One process at a time changes a project's backups. */
export async function withVault<Result>(vault: Vault, work: () => Result, timeoutSec?: number): Promise<Result> {
  mkdirSync(vault.folder, { recursive: true, mode: 0o700 });
  const lock = await waitForLock(vault.lockFile, timeoutSec);
  try {
    return work();
  } finally {
    lock.release();
  }
}

interface Baseline {
  state: State;
  /** Present when they were rebuilt, and so are not stored yet. */
  indexes?: Map<Section, Index>;
}

/** Rebuilds the state from the latest snapshot. It has no stamps, so every file is read and compared. */
function rebuildState(repository: Repository): Baseline {
  const latest = latestOf(repository.snapshots());
  const state: State = { latest, sections: {}, identities: {} };
  const indexes = new Map<Section, Index>();
  for (const { path, ...stored } of latest ? repository.files(latest.tree) : []) {
    const section = sectionOf(path);
    const index = indexes.get(section) ?? {};
    index[path] = { ...stored, stamp: '' };
    indexes.set(section, index);
    state.sections[section] = { watched: {}, bytes: 0 };
    if (isIdentity(path)) state.identities[agentOf(path) ?? ''] = path;
  }
  return { state, indexes };
}

function storeChanges(project: Project, env: Environment, vault: Vault, baseline: Baseline, always: boolean): State {
  const { state, indexes } = baseline;
  const today = dayOf(Date.now());
  const thorough = always || state.checkedOn !== today;
  const loadIndex = (section: Section): Index | undefined => indexes?.get(section) ?? vault.read(`index/${section}`);
  return withDraft(Repository.of(vault, env), (draft) => {
    const scan = new Scan({ project, env, config: readConfig(project), draft, state, loadIndex });
    scan.records(thorough);
    // Scan again under the lock, where no commit is half done. Only what changed since the first scan is read.
    if (!draft.isEmpty || Object.values(state.sections).some((section) => section?.lost))
      project.transact(() => scan.records(false));
    scan.rest(thorough);
    if (scan.indexes.size === 0) return state;

    vault.write('unfinished', true);
    if (!draft.isEmpty) state.latest = draft.commit({ kind: 'snapshot', agents: scan.agents }, state.latest?.tree);
    for (const [section, index] of scan.indexes) vault.write(`index/${section}`, index);
    state.checkedOn = today;
    vault.write('state', state);
    vault.remove('unfinished');
    return state;
  });
}

/** Stores what has changed, if anything has. With `thorough` it looks at every file. The caller holds the vault. */
export function takeSnapshot(project: Project, env: Environment, vault: Vault, thorough = false): State {
  const repository = Repository.of(vault, env);
  const known = repository.exists && !vault.read('unfinished') && vault.read('state');
  let state: State;
  try {
    state = storeChanges(project, env, vault, known ? { state: known } : rebuildState(repository), thorough);
  } catch (error) {
    if (!known || !['EBAD_INDEX', 'EGIT'].includes(codeOf(error) ?? '')) throw error;
    state = storeChanges(project, env, vault, rebuildState(repository), thorough);
  }
  vault.remove('failure');
  return state;
}

/** Now and then, drops the snapshots that retention lets go, and then the oldest until the rest fit. The latest stays. */
export function tidy(env: Environment, vault: Vault, state: State, limitMb: number): void {
  const repository = Repository.of(vault, env);
  const limit = limitMb * MEBIBYTE;
  const { packs, bytes } = repository.usage();
  // When the latest snapshot alone passes the limit, packing after each small change would gain nothing.
  const { packedBytes = 0 } = state;
  if (packs < MAX_PACKS && bytes <= (packedBytes > limit ? packedBytes * 1.1 : limit)) return;

  const all = repository.snapshots();
  const kept = worthKeeping(all);
  for (const snapshot of all) if (!kept.includes(snapshot)) repository.drop(snapshot);
  repository.pack();
  const spare = kept.filter((snapshot) => snapshot !== latestOf(kept));
  while (spare.length > 0 && repository.usage().bytes > limit) {
    for (const snapshot of spare.splice(-Math.ceil(spare.length / 2))) repository.drop(snapshot);
    repository.pack();
  }
  vault.write('state', { ...state, packedBytes: repository.usage().bytes });
}
