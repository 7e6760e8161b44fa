// What a restore would write. Working it out changes nothing.
import { FileError } from '../core/errors.ts';
import type { Run } from '../core/outcome/run.ts';
import type { Environment } from '../files/environment.ts';
import { decodeText, readBytes } from '../files/text-file.ts';
import { statsOf } from '../files/walk.ts';
import type { Files } from '../store/files.ts';
import { deletedSince } from './deletions.ts';
import { hashOf } from './draft.ts';
import { isIntact, placeOf } from './intact.ts';
import { listAgent } from './listing.ts';
import { type LaterHistory, mergeRecord, tasksIn } from './merge.ts';
import {
  agentOf,
  agentPath,
  CONFIG,
  formerPath,
  isEditedByHand,
  isIdentity,
  isRecord,
  isVital,
  MAX_FILE,
} from './paths.ts';
import type { Blob, Repository } from './repository.ts';
import { isSound } from './soundness.ts';
import type { Snapshot } from './state.ts';

/** Files of one snapshot. */
export interface Layer {
  repository: Repository;
  files: Blob[];
  /** Changes a record's text on its way in. */
  adapt?(path: string, text: string): string;
}

export interface Plan {
  /** Put in place one by one. */
  loose: Layer[];
  /**
   * Written in one transaction. By path, the text that it should have, given the sound text that it has by then.
   * Undefined removes it.
   */
  records: Map<string, (present: string | undefined) => string | undefined>;
}

export const pathsOf = ({ loose, records }: Plan): string[] => [
  ...loose.flatMap(({ files }) => files.map(({ path }) => path)),
  ...records.keys(),
];

function textOf(path: string, bytes: Buffer | undefined): string | undefined {
  try {
    const text = bytes && isSound(path, bytes) ? decodeText(bytes, path) : undefined;
    return text && JSON.parse(text) ? text : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined when the record is missing or damaged. */
export const presentText = (files: Files, path: string): string | undefined =>
  textOf(path, readBytes(`${files.dir}/${path}`, MAX_FILE));

/** The layer's sound records by path, and all its other files. */
function split({ repository, files, adapt }: Layer): { texts: Map<string, string>; others: Blob[] } {
  const texts = new Map<string, string>();
  for (const [{ path }, bytes] of repository.read(files.filter(({ path }) => isRecord(path)))) {
    const text = textOf(path, bytes);
    if (text) texts.set(path, adapt?.(path, text) ?? text);
  }
  return { texts, others: files.filter(({ path }) => !texts.has(path)) };
}

const isAbsent = (files: Files, env: Environment, path: string): boolean =>
  isVital(path) ? !isIntact(files, env, path) : !statsOf(`${files.dir}/${path}`);

/** Puts back what is missing or damaged. When something vital is, only the part of the project that it belongs to. */
export function planRepair(project: Files, env: Environment, snapshot: Snapshot, layer: Layer): Plan {
  const absent = layer.files.filter(({ path }) => isAbsent(project, env, path));
  const wasDeleted = deletedSince(project, snapshot.agents);
  const unintended = absent.filter(({ path }) => !wasDeleted(agentOf(path) ?? ''));
  const partOf = (path: string): string => (isIdentity(path) ? path : (agentOf(path) ?? ''));
  const { texts, others } = split({ ...layer, files: unintended });
  // A record that was damaged in the snapshot too is no reason to restore anything.
  const broken = new Set(
    [...texts.keys(), ...others.map(({ path }) => path).filter(isIdentity)].filter(isVital).map(partOf),
  );
  const isWanted = (path: string): boolean => broken.size === 0 || texts.has(CONFIG) || broken.has(partOf(path));
  const files = others.filter(({ path }) => isWanted(path) && !(isRecord(path) && statsOf(`${project.dir}/${path}`)));
  const records = [...texts].filter(([path]) => isWanted(path));
  return {
    loose: [{ ...layer, files }],
    records: new Map(records.map(([path, text]) => [path, (present) => present ?? text])),
  };
}

function laterHistoryOf(project: Files, slug: string, later: Map<string, string>[], now: number): LaterHistory {
  const laterHistory: LaterHistory = { now, weekOfTask: new Map(), tasksThatRan: new Set() };
  const present = listAgent(project.dir, slug).files.map(({ path }) => path);
  const read = (folder: string): string[] => {
    const isInside = (path: string): boolean => path.startsWith(`${agentPath(slug)}/${folder}/`) && isVital(path);
    return [
      ...later.flatMap((texts) => [...texts].flatMap(([path, text]) => (isInside(path) ? text : []))),
      ...present.filter(isInside).flatMap((path) => presentText(project, path) ?? []),
    ];
  };
  for (const text of read('weekly-plans'))
    for (const { id, week } of tasksIn(JSON.parse(text)).tasks) laterHistory.weekOfTask.set(id, week);
  for (const text of read('runs'))
    for (const { taskId, outcome } of JSON.parse(text).runs as Run[])
      if (outcome) laterHistory.tasksThatRan.add(taskId);
  return laterHistory;
}

function differs(project: Files, env: Environment, { path, hash }: Blob): boolean {
  const place = placeOf(project, env, path);
  try {
    // The user's own identities serve other projects too.
    const bytes = place.startsWith(`${project.dir}/`) ? readBytes(place, MAX_FILE) : undefined;
    return bytes !== undefined && hashOf(bytes) !== hash;
  } catch (error) {
    if (error instanceof FileError) return false;
    throw error;
  }
}

/** Goes back to `chosen`. `later` are the snapshots, oldest first, that know what has happened since. */
export function planRollback(project: Files, env: Environment, chosen: Layer, later: Layer[], now: number): Plan {
  const layers = [chosen, ...later].map((layer) => ({ ...layer, ...split(layer) }));
  const texts = layers.map((layer) => layer.texts);
  const records: Plan['records'] = new Map();
  const laterHistories = new Map<string, LaterHistory>();
  for (const path of new Set(texts.flatMap((each) => [...each.keys()]))) {
    const slug = agentOf(path) ?? '';
    const laterHistory = laterHistories.get(slug) ?? laterHistoryOf(project, slug, texts.slice(1), now);
    laterHistories.set(slug, laterHistory);
    const stored = texts.flatMap((each) => each.get(path) ?? []);
    const merged = (present?: string): string | undefined =>
      mergeRecord(path, present ? [...stored, present] : stored, laterHistory);
    records.set(path, merged);
  }
  for (const [slug] of laterHistories) {
    const path = `${agentPath(slug)}.json`;
    const lastWithAgent = texts.findLast((each) => each.has(path));
    // Its runs come back with it, so its spend would otherwise count twice.
    if (lastWithAgent && !statsOf(`${project.dir}/${path}`))
      records.set(formerPath(slug), () => lastWithAgent.get(formerPath(slug)));
  }
  for (const [path, merged] of records) {
    const present = presentText(project, path);
    if (merged(present) === present) records.delete(path);
  }

  const goesBack = (blob: Blob): boolean => isEditedByHand(blob.path) && differs(project, env, blob);
  const from = new Map<string, Blob>();
  const keyOf = (path: string): string => (isIdentity(path) ? `identity ${agentOf(path)}` : path);
  for (const [index, { others }] of layers.entries())
    for (const blob of others) {
      if (isRecord(blob.path) && (records.has(blob.path) || statsOf(`${project.dir}/${blob.path}`))) continue;
      if (isEditedByHand(blob.path) && from.has(keyOf(blob.path))) continue;
      if (isAbsent(project, env, blob.path) || (index === 0 && goesBack(blob))) from.set(keyOf(blob.path), blob);
    }
  const loose = layers.map(({ repository, others }) => ({
    repository,
    files: others.filter((blob) => from.get(keyOf(blob.path)) === blob),
  }));
  return { loose, records };
}
