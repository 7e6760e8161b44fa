// What a run leaves in its deliverables folder. Nothing here throws: a folder's contents never change a task's outcome.
import { renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { MAX_SUMMARY } from '../../core/outcome/run.ts';
import { MAX_MASKED_FILE } from '../../core/secrets/mask.ts';
import { randomSuffix } from '../../files/ids.ts';
import { stampOf } from '../../files/stamp.ts';
import { decodeText, MEBIBYTE, readBytes } from '../../files/text-file.ts';
import { type Entry, isRealFolder, statsOf, type Tree, walk } from '../../files/walk.ts';
import type { Files } from '../../store/files.ts';
import { runsOfTask } from '../../store/records/runs.ts';
import type { Mask } from '../../store/secrets.ts';
import type { Job } from '../job.ts';
import type { Transcript } from './transcript.ts';

const MAX_FILES_LISTED = 200;
const MAX_MASKED_IN_ALL = 256 * MEBIBYTE;
/** An answer that is this much longer than the summary is more than a sign-off. */
const SUBSTANTIAL = 500;

interface Work {
  folder: string;
  written: readonly string[];
  answer?: string;
  summary?: string;
  before: ReadonlyMap<string, string>;
}

/** With absolute paths. */
function treeOf({ dataDir }: Files, folder: string): Tree {
  const { entries, whole } = walk(dataDir, relative(dataDir, folder));
  return { entries: entries.map(({ path, stats }) => ({ path: join(dataDir, path), stats })), whole };
}

const isFile = ({ stats }: Entry): boolean => stats.isFile();

/** Stamps of the files that earlier runs recorded. What a crashed run left counts as the next run's. */
export function stampDeliverables({ project, task }: Job): Map<string, string> {
  const paths = runsOfTask(project, task).flatMap(({ files = [] }) => files.map((file) => resolve(project.dir, file)));
  return new Map(paths.map((path) => [path, stampOf(path)]));
}

/** What the run made, relative to the project. Secrets in its deliverables are masked on the way. */
export function collectWork(job: Job, transcript: Transcript, work: Work): { files: string[]; savedAnswer?: string } {
  const files = collectFiles(job, transcript, work);
  const answer = work.answer !== undefined && answerToSave(work.answer, work.summary ?? '', files);
  const saved = answer && saveAnswer(job, job.mask(answer));
  return saved ? { files: [...files, saved], savedAnswer: saved } : { files };
}

/** File names are masked only once the task has ended, since its check and its conversation still use them. */
export function tidyDeliverables({ project, deliverablesDir, mask }: Job, { hasEnded }: { hasEnded: boolean }): void {
  maskDeliverables(project, deliverablesDir, mask);
  if (hasEnded) maskNames(project, deliverablesDir, mask);
  try {
    rmdirSync(deliverablesDir);
  } catch {
    // It holds deliverables.
  }
}

function collectFiles(job: Job, transcript: Transcript, { folder, written, before }: Work): string[] {
  const altered = maskDeliverables(job.project, job.deliverablesDir, job.mask);
  if (altered.length > 0) {
    const advice = 'If a value in a .env is not a secret, end its line with " # public".';
    transcript.note(`A secret was masked in ${altered.join(', ')}. ${advice}`);
  }
  const { entries, whole } = treeOf(job.project, job.deliverablesDir);
  if (!whole) {
    const cause = 'is too large, too deep, unreadable or has a name that is not UTF-8';
    transcript.note(`Part of the deliverables folder ${cause}. It was not listed or searched for secrets.`);
  }
  const delivered = entries.filter(isFile).flatMap(({ path }) => (before.get(path) === stampOf(path) ? [] : path));
  const inProject = written.map((path) => resolve(folder, path)).filter((path) => statsOf(path));
  const named = [...new Set([...delivered.slice(0, MAX_FILES_LISTED).sort(), ...inProject])].slice(0, MAX_FILES_LISTED);
  return named.map((path) => relative(path.startsWith(job.project.dataDir) ? job.project.dir : folder, path));
}

/** The answer or summary that would otherwise be cut short, or be found only in the transcript. */
function answerToSave(answer: string, summary: string, files: readonly string[]): string | undefined {
  const isTheWork = files.length === 0 && answer.length > summary.length + SUBSTANTIAL;
  const whole = answer.length > MAX_SUMMARY || isTheWork ? [answer] : [];
  if (summary.length > MAX_SUMMARY && !whole[0]?.includes(summary)) whole.unshift(summary);
  return whole.join('\n\n') || undefined;
}

/** Saves an answer as a deliverable, under a name that is free. */
function saveAnswer({ project, deliverablesDir }: Job, text: string): string | undefined {
  if (!isRealFolder(project.dataDir, relative(project.dataDir, deliverablesDir))) return undefined;
  const path = join(
    deliverablesDir,
    statsOf(join(deliverablesDir, 'answer.md')) ? `answer-${randomSuffix()}.md` : 'answer.md',
  );
  try {
    writeFileSync(path, `${text.trim()}\n`, { flag: 'wx' });
    return relative(project.dir, path);
  } catch {
    // The transcript still holds it.
    return undefined;
  }
}

/** Returns the names of the files whose text it altered. */
export function maskDeliverables(files: Files, folder: string, mask: Mask): string[] {
  const altered: string[] = [];
  let room = MAX_MASKED_IN_ALL;
  for (const { path, stats } of treeOf(files, folder).entries.filter(isFile)) {
    if (stats.size > Math.min(room, MAX_MASKED_FILE)) continue;
    room -= stats.size;
    if (maskText({ path, stats }, mask)) altered.push(relative(folder, path));
  }
  return altered;
}

function maskNames(files: Files, folder: string, mask: Mask): void {
  // Deepest first, so that no path changes before its turn.
  for (const { path } of treeOf(files, folder).entries.reverse()) {
    const name = mask(basename(path));
    if (name === basename(path)) continue;
    const free = statsOf(join(dirname(path), name)) ? `${randomSuffix()}-${name}` : name;
    try {
      renameSync(path, join(dirname(path), free));
    } catch {
      // Its folder is read-only.
    }
  }
}

function maskText({ path, stats }: Entry, mask: Mask): boolean {
  // Replaced rather than rewritten, since it may be read-only or a hard link, and the disk may be full.
  const temporary = join(dirname(path), `.masked-${randomSuffix()}`);
  try {
    const text = decodeText(readBytes(path, MAX_MASKED_FILE, stats) ?? Buffer.alloc(0), path);
    const masked = mask(text);
    if (masked === text) return false;
    writeFileSync(temporary, masked, { mode: stats.mode });
    renameSync(temporary, path);
    return true;
  } catch {
    // Only text can be masked without damage, and only in a folder that can be written.
    if (statsOf(temporary)) rmSync(temporary);
    return false;
  }
}
