// A transcript is one JSON line per entry. It is only ever appended to, and read a window at a time.
import { appendFileSync, closeSync, linkSync, openSync, readSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { dayOfRun, type Run, type TranscriptEntry } from '../../core/outcome/run.ts';
import { makeFolderIn } from '../../files/folders.ts';
import { exists, MEBIBYTE } from '../../files/text-file.ts';
import type { Files, Transaction } from '../files.ts';
import { agentFolder, type Issue } from './agents.ts';

/** The longest text in one entry. A window is sure to hold a whole line even when every character is escaped. */
export const MAX_ENTRY_TEXT = 64_000;
const WINDOW = MEBIBYTE / 2;

type RunName = Pick<Run, 'id' | 'agent'>;

const transcriptPath = (run: RunName): string => `${agentFolder(run.agent)}/transcripts/${run.id}.jsonl`;

export function transcriptFile(files: Files, run: RunName): string {
  return files.path(transcriptPath(run));
}

/** For a run that has ended already. */
export function writeTranscript(tx: Transaction, run: RunName, entries: readonly TranscriptEntry[]): void {
  tx.writeText(transcriptPath(run), entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
}

/** Returns the bytes written. */
export function appendToTranscript(files: Files, run: RunName, entry: TranscriptEntry): number {
  const file = transcriptFile(files, run);
  const line = Buffer.from(`${JSON.stringify(entry)}\n`);
  makeFolderIn(files.dataDir, dirname(transcriptPath(run)));
  appendFileSync(file, line, { mode: 0o600 });
  return line.length;
}

export interface TranscriptWindow {
  entries: TranscriptEntry[];
  /** Byte offsets: pass `start` as `before` for the window before this one, and `end` as `from` for the next. */
  start: number;
  end: number;
  size: number;
  /** Names the file if some of this window could not be read. */
  issues: Issue[];
}

/** Whole entries from the offset `from` on, or up to the offset `before`; with neither, the transcript's end. */
export function readTranscript(
  files: Files,
  run: RunName & Pick<Run, 'outcome'>,
  place: { from?: number; before?: number },
): TranscriptWindow {
  const file = transcriptFile(files, run);
  const issue = (cause: string): Issue[] => [{ file, message: `${file}: ${cause}`, agent: run.agent }];
  let window: ReturnType<typeof readBytes>;
  try {
    window = readBytes(file, place);
  } catch (error) {
    return { entries: [], start: 0, end: 0, size: 0, issues: issue(`cannot be read: ${messageOf(error)}.`) };
  }
  const { bytes, offset, size } = window;
  const first = place.from === undefined && offset > 0 ? bytes.indexOf('\n') + 1 : 0;
  const last = Math.max(first, bytes.lastIndexOf('\n') + 1);
  const lines = bytes.toString('utf8', first, last).split('\n').filter(Boolean);
  const entries = lines.flatMap(parseLine);
  // While a run works, its last line may be half written.
  const isCutShort = run.outcome !== undefined && offset + bytes.length === size && last < bytes.length;
  const isDamaged = entries.length < lines.length || isCutShort || (bytes.length === WINDOW && last === 0);
  const issues = isDamaged ? issue('some of its lines are damaged, so those steps are left out.') : [];
  return { entries, start: offset + first, end: offset + last, size, issues };
}

function readBytes(
  file: string,
  place: { from?: number; before?: number },
): { bytes: Buffer; offset: number; size: number } {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  const limit = Math.min(size, place.from === undefined ? (place.before ?? size) : place.from + WINDOW);
  const offset = Math.min(limit, place.from ?? Math.max(0, limit - WINDOW));
  const bytes = Buffer.alloc(limit - offset);
  if (bytes.length > 0) {
    const fd = openSync(file, 'r');
    try {
      readSync(fd, bytes, 0, bytes.length, offset);
    } finally {
      closeSync(fd);
    }
  }
  return { bytes, offset, size };
}

/** The field of each kind of entry that its readers take for text. */
const TEXT_FIELDS: Record<TranscriptEntry['type'], string> = {
  prompt: 'text',
  text: 'text',
  note: 'text',
  'tool-call': 'tool',
  'tool-result': 'output',
  denial: 'target',
};

/** Nothing for a line that is no entry, such as one that a crash or a full disk cut short. */
function parseLine(line: string): TranscriptEntry[] {
  try {
    const entry = JSON.parse(line);
    const field = TEXT_FIELDS[(entry as TranscriptEntry).type];
    return typeof entry.at === 'string' && typeof entry[field] === 'string' ? [entry] : [];
  } catch {
    return [];
  }
}

export function removeTranscript(files: Files, run: RunName): void {
  rmSync(transcriptFile(files, run), { force: true });
}

/** The new name is made at once, and the old one goes with the transaction, so a crash loses neither. */
export function renameTranscript(tx: Transaction, run: RunName, renamed: RunName): void {
  if (!exists(transcriptFile(tx, run))) return;
  removeTranscript(tx, renamed);
  linkSync(transcriptFile(tx, run), transcriptFile(tx, renamed));
  tx.remove(transcriptPath(run));
}

export function pruneTranscripts(files: Files, slug: string, beforeDay: string): void {
  for (const id of files.list(`${agentFolder(slug)}/transcripts`, '.jsonl')) {
    if ((dayOfRun(id) ?? beforeDay) < beforeDay) removeTranscript(files, { id, agent: slug });
  }
}
