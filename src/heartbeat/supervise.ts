// Follows a run's events: keeps its transcript and record, and stops it when it passes a limit.
import { toIso } from '../core/instant.ts';
import type { Denial, TranscriptEntry } from '../core/run.ts';
import { clip } from '../core/text.ts';
import { loadRunner } from '../runners/index.ts';
import type { Ending, RunEvent, RunRequest } from '../runners/runner.ts';
import { timeLimited } from '../runners/time-limits.ts';
import { findAccount, saveAccount } from '../store/accounts.ts';
import { updateRun } from '../store/runs.ts';
import { MEBIBYTE } from '../store/text-file.ts';
import { appendToTranscript, MAX_ENTRY_TEXT } from '../store/transcripts.ts';
import { type Job, stopJob, transcribe, updateTask } from './job.ts';
import { meter } from './meter.ts';

export interface Observed {
  ending: Ending;
  /** Paths that file tools wrote. */
  written: string[];
  lastText?: string;
}

const MAX_TRANSCRIPT = 100 * MEBIBYTE;
const MAX_DENIALS = 20;
const WRITING_TOOL = /^(write|edit|multiedit|notebookedit)$/i;

export async function supervise(job: Job, request: RunRequest): Promise<Observed> {
  const { project, config, task, run } = job;
  const observed: Observed = { ending: { kind: 'stopped' }, written: [] };
  const denials: Denial[] = [];
  const writes = new Map<string, string>();
  const keep = transcriber(job);

  let fault: { error: unknown } | undefined;

  const handle = (event: RunEvent): void => {
    switch (event.type) {
      case 'process':
        project.transact((tx) => updateRun(tx, run, () => ({ process: event.process })));
        break;
      case 'conversation':
        updateTask(job, { conversation: { id: event.id, runner: run.runner, folder: job.folder } });
        break;
      case 'usage': {
        const overLimit = meter(job, event.total, event.ifCut);
        if (overLimit) stopJob(job, overLimit);
        break;
      }
      case 'quota':
        project.transact((tx) =>
          saveAccount(tx, {
            key: job.account,
            runner: run.runner,
            ...findAccount(tx, job.account),
            quota: event.windows,
          }),
        );
        break;
      case 'text':
        if (!event.subagent) observed.lastText = event.text;
        keep(event);
        break;
      case 'tool-call': {
        const path = WRITING_TOOL.test(event.tool) ? pathIn(event.input) : undefined;
        if (path) writes.set(event.id, path);
        keep(event);
        break;
      }
      case 'tool-result': {
        const path = writes.get(event.id);
        if (path && !event.isError) observed.written.push(path);
        keep(event);
        break;
      }
      case 'denial': {
        const { type, ...found } = event;
        const denial = { ...found, target: clip(job.mask(found.target), 1000) };
        if (denials.length < MAX_DENIALS && !denials.some(({ target }) => target === denial.target)) {
          denials.push(denial);
          project.transact((tx) => updateRun(tx, run, () => ({ denials })));
        }
        keep({ type, ...denial });
        break;
      }
      case 'end':
        observed.ending = event.ending;
        break;
    }
  };

  const events = (await loadRunner(run.runner)).run(request);
  const limitsSec = { timeout: task.timeoutSec ?? config.maxRunSec, silence: config.maxSilenceSec };
  for await (const event of timeLimited(events, limitsSec, (limit, seconds) => stopJob(job, { for: limit, seconds }))) {
    try {
      handle(event);
    } catch (error) {
      // What cannot be recorded must not be spent. The loop goes on to the end, when no process is left.
      fault ??= { error };
      stopJob(job, { for: 'shutdown' });
    }
  }
  if (fault) throw fault.error;
  return observed;
}

function pathIn(input: unknown): string | undefined {
  const fields = (input ?? {}) as Record<string, unknown>;
  const path = fields.file_path ?? fields.filePath ?? fields.notebook_path;
  return typeof path === 'string' ? path : undefined;
}

type Untimed<Entry> = Entry extends unknown ? Omit<Entry, 'at'> : never;

/** Masks before it clips, so that no part of a secret is left at the cut. */
function transcriber(job: Job): (entry: Untimed<TranscriptEntry>) => void {
  let size = 0;
  return (raw) => {
    if (size > MAX_TRANSCRIPT) return;
    const entry = { at: toIso(Date.now()), ...job.mask(raw) };
    if (entry.type === 'text') entry.text = clip(entry.text, MAX_ENTRY_TEXT);
    if (entry.type === 'tool-result') entry.output = clip(entry.output, MAX_ENTRY_TEXT);
    if (entry.type === 'tool-call') {
      const json = JSON.stringify(entry.input) ?? '';
      if (json.length > MAX_ENTRY_TEXT) entry.input = clip(json, MAX_ENTRY_TEXT);
    }
    size += appendToTranscript(job.project, job.run, entry);
    if (size > MAX_TRANSCRIPT)
      transcribe(job, 'note', `The transcript ends here, at its limit of ${MAX_TRANSCRIPT / MEBIBYTE} MiB.`);
  };
}
