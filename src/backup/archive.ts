// An archive is a git bundle that holds one snapshot, without whatever belongs to this machine.

import { isUtf8 } from 'node:buffer';
import {
  chmodSync,
  closeSync,
  copyFileSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { FORMAT_VERSION } from '../core/config.ts';
import { AweekError, codeOf } from '../core/errors.ts';
import type { Run } from '../core/outcome/run.ts';
import { clip } from '../core/text/text.ts';
import { SECOND, toIso } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { MEBIBYTE } from '../files/text-file.ts';
import { ALL_RUNNERS } from '../runners/descriptions.ts';
import type { Files } from '../store/files.ts';
import { projectsFolder } from '../store/known-projects.ts';
import { waitForLock } from '../store/locks.ts';
import { SLACK_CONFIG } from '../store/records/slack-settings.ts';
import { loadMask, type Mask } from '../store/secrets.ts';
import { withDraft } from './draft.ts';
import {
  agentOf,
  agentPath,
  CONFIG,
  DATA,
  isEphemeral,
  isIdentity,
  isRecord,
  JOB_RECORDS,
  MAX_FILE,
  PROJECT_IDENTITY,
} from './paths.ts';
import type { Layer } from './plan.ts';
import { type Blob, ID_LENGTH, Repository } from './repository.ts';
import { isSound } from './soundness.ts';
import type { Snapshot } from './state.ts';

const BRANCH = 'refs/heads/main';
/** Bytes of records, all of which are in memory during a restore. */
const MAX_RECORDS = 1024 * MEBIBYTE;
const SECRET_SETTINGS = ['notifyCommand', 'pingUrl'];

const isOfThisMachine = (path: string): boolean => [PROJECT_IDENTITY, ...JOB_RECORDS].includes(path.toLowerCase());
const holdsSecrets = (path: string): boolean => path === `${DATA}/${SLACK_CONFIG}` || /\/\.env(\.[^/]*)?$/.test(path);

/** In aweek's private folder, since it may hold secrets. What a killed process left there goes first. */
async function withScratch<Result>(
  env: Environment,
  work: (repository: Repository) => Result | Promise<Result>,
): Promise<Result> {
  const parent = join(projectsFolder(env), 'scratch');
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const lock = await waitForLock(join(parent, 'archive.lock'));
  const repository = new Repository(join(parent, 'archive.git'), env);
  const clear = (): void => rmSync(repository.folder, { recursive: true, force: true });
  try {
    clear();
    repository.create();
    return await work(repository);
  } finally {
    clear();
    lock.release();
  }
}

/** Undefined for a file that holds a secret and cannot be masked. */
function withoutSecrets(path: string, bytes: Buffer, mask: Mask, omitted: string[]): Buffer | undefined {
  if (holdsSecrets(path) || mask(path) !== path) return undefined;
  const text = bytes.toString();
  if (isRecord(path) && isUtf8(bytes) && isSound(path, bytes) && isJson(text)) {
    const value = JSON.parse(text);
    for (const key of path === CONFIG ? SECRET_SETTINGS.filter((each) => each in value) : []) {
      omitted.push(key);
      delete value[key];
    }
    return Buffer.from(`${JSON.stringify(mask(value), null, 2)}\n`);
  }
  const masked = mask(text);
  if (masked === text) return bytes;
  return isUtf8(bytes) && !bytes.includes(0) ? Buffer.from(masked) : undefined;
}

function isJson(text: string): boolean {
  try {
    return JSON.parse(text) !== null;
  } catch {
    return false;
  }
}

function moveIntoPlace(bundle: string, file: string): void {
  const draft = `${file}.partial`;
  rmSync(draft, { force: true });
  chmodSync(bundle, 0o600);
  try {
    copyFileSync(bundle, draft);
    const fd = openSync(draft, 'r');
    fsyncSync(fd);
    closeSync(fd);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

export interface ArchiveRequest {
  from: Repository;
  snapshot: Snapshot;
  /** It is replaced whole, or not at all. */
  file: string;
  secrets: boolean;
}

/** Returns the files and settings that were left out as secrets. */
export function writeArchive(project: Files, env: Environment, request: ArchiveRequest): Promise<string[]> {
  const { from, snapshot, file, secrets } = request;
  const mask = loadMask(project, env);
  return withScratch(env, (repository) => {
    const omitted: string[] = [];
    const { branch } = withDraft(repository, (draft) => {
      const files = from.files(snapshot.tree).filter(({ path }) => !isOfThisMachine(path));
      for (const [{ path, executable }, bytes] of from.read(files)) {
        const content = secrets ? bytes : withoutSecrets(path, bytes, mask, omitted);
        if (content) draft.put(path, content, executable);
        else omitted.push(mask(path));
      }
      return draft.commit(snapshot);
    });
    const bundle = join(repository.folder, 'archive.bundle');
    // With these two names, `git clone` unpacks it too.
    repository.git(['update-ref', BRANCH, branch]);
    repository.git(['bundle', 'create', '--quiet', bundle, 'HEAD', BRANCH]);
    moveIntoPlace(bundle, file);
    return omitted.sort();
  });
}

function flawOf({ path, size }: Blob, agents: Snapshot['agents']): string | undefined {
  const isAnIdentity =
    ALL_RUNNERS.some(({ identities }) => identities.projectFolders.some((folder) => path.startsWith(`${folder}/`))) &&
    /\.md$/i.test(path) &&
    Object.hasOwn(agents, agentOf(path) ?? '');
  const isForeign = isIdentity(path) ? !isAnIdentity : isEphemeral(path) || isOfThisMachine(path);
  if (isForeign || path.split('/').some((name) => /^(\.{0,2}|\.git)$/i.test(name)))
    return `it holds ${JSON.stringify(clip(path, 200))}, which is no part of a project`;
  return size > MAX_FILE ? `${JSON.stringify(clip(path, 200))} is larger than ${MAX_FILE / MEBIBYTE} MiB` : undefined;
}

function flawOfSettings(repository: Repository, files: Blob[]): string | undefined {
  const [[, bytes] = []] = repository.read(files.filter(({ path }) => path === CONFIG));
  if (!bytes) return 'it holds no aweek project';
  if (isSound(CONFIG, bytes)) return undefined;
  const format = Number(/"formatVersion":\s*(\d+)/.exec(bytes.toString())?.[1]);
  return format > FORMAT_VERSION ? `it has format ${format}, so it needs a newer aweek` : 'its settings are damaged';
}

function flawOfSize(repository: Repository, files: Blob[]): string | undefined {
  const total = (blobs: Blob[]): number => blobs.reduce((sum, { size }) => sum + size, 0);
  const { bavail, bsize } = statfsSync(repository.folder);
  if (total(files.filter(({ path }) => isRecord(path))) > MAX_RECORDS) return 'its records are larger than 1 GiB';
  return total(files) > bavail * bsize ? 'it holds more than the disk has room for' : undefined;
}

/** Marks unfinished runs as another project's, so that rescuing them here signals no process. */
function detachRuns(path: string, text: string): string {
  const stored: { runs?: Run[] } = /^\.aweek\/agents\/[^/]+\/runs\/[^/]+$/.test(path) ? JSON.parse(text) : {};
  if (!stored.runs?.some(({ outcome, process }) => !outcome || process)) return text;
  const worker = { pid: 0, started: '', project: 'archive' };
  const runs = stored.runs.map((run) => ({ ...run, process: undefined, worker: run.outcome ? undefined : worker }));
  return `${JSON.stringify({ ...stored, runs }, null, 2)}\n`;
}

/** Anyone may have made the file, so it is refused whole unless every path in it is one that a snapshot could hold. */
export function withArchive<Result>(
  file: string,
  env: Environment,
  work: (source: { snapshot: Snapshot; layer: Layer }) => Promise<Result>,
): Promise<Result> {
  const refuse = (flaw: string): AweekError =>
    new AweekError(
      'EBAD_ARCHIVE',
      `${file} cannot be restored: ${flaw}.`,
      'Give a file that `aweek backup` wrote. Nothing was changed.',
    );
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw refuse('there is no such file');
  return withScratch(env, (repository) => {
    let files: Blob[];
    let commit: string;
    let seconds: number;
    try {
      commit = String(repository.git(['bundle', 'unbundle', file])).slice(0, 40);
      seconds = Number(
        /^committer .* (\d{1,11}) \S+$/m.exec(String(repository.git(['cat-file', 'commit', commit])))?.[1] ?? 0,
      );
      files = repository.files(commit);
    } catch (error) {
      throw codeOf(error) === 'EGIT' ? refuse('it is damaged, or is no archive') : error;
    }
    const slugs = files.flatMap(({ path }) =>
      path === `${agentPath(agentOf(path) ?? '')}.json` ? (agentOf(path) ?? []) : [],
    );
    const agents = Object.fromEntries(slugs.map((slug) => [slug, '']));
    const flaw =
      files.map((blob) => flawOf(blob, agents)).find(Boolean) ??
      flawOfSize(repository, files) ??
      flawOfSettings(repository, files);
    if (flaw) throw refuse(flaw);
    const snapshot: Snapshot = {
      id: commit.slice(0, ID_LENGTH),
      branch: '',
      tree: commit,
      at: toIso(seconds * SECOND),
      kind: 'snapshot',
      agents,
    };
    return work({ snapshot, layer: { repository, files, adapt: detachRuns } });
  });
}
