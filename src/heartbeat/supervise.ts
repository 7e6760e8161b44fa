// Follows a run's events: keeps its transcript and record, and stops it when it passes a limit.

import type { Denial, TranscriptEntry } from '../core/outcome/run.ts';
import { clip } from '../core/text/text.ts';
import { toIso } from '../core/time/instant.ts';
import { MEBIBYTE } from '../files/text-file.ts';
import { timeLimited } from '../process/time-limits.ts';
import { findAccount, saveAccount } from '../store/records/accounts.ts';
import { updateRun } from '../store/records/runs.ts';
import { appendToTranscript, MAX_ENTRY_TEXT } from '../store/records/transcripts.ts';
import type { ConversationEvent } from './conversation.ts';
import { type Job, stopJob, transcribe, updateTask } from './job.ts';
import { meter } from './meter.ts';
import type { Observed } from './observed.ts';
import { endOutages } from './outages.ts';

const MAX_TRANSCRIPT = 100 * MEBIBYTE;
const MAX_DENIALS = 20;

const RESTARTS = {
  lost: 'The CLI no longer has the earlier conversation, so the task goes on in a new one.',
  refused: 'The provider refuses the earlier conversation, so the task goes on in a new one.',
};

export async function supervise(job: Job, events: AsyncIterable<ConversationEvent>, observed: Observed): Promise<void> {
  const { project, config, task, run } = job;
  const denials: Denial[] = [];
  const keep = transcriber(job);

  let fault: { error: unknown } | undefined;

  const handle = (event: ConversationEvent): void => {
    observed.follow(event);
    switch (event.type) {
      case 'prompt':
        if (event.isReminder) transcribe(job, 'note', 'It ended without a report, so aweek reminded it.');
        transcribe(job, 'prompt', event.text);
        break;
      case 'restart':
        transcribe(job, 'note', RESTARTS[event.because]);
        if (event.because === 'lost') updateTask(job, { conversation: undefined });
        break;
      case 'process':
        project.transact((tx) => updateRun(tx, run, () => ({ process: event.process })));
        break;
      case 'conversation':
        updateTask(job, { conversation: { id: event.id, runner: run.runner, folder: job.folder } });
        project.transact((tx) => endOutages(tx, job));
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
      case 'tool-call':
        keep(event);
        break;
      case 'tool-result': {
        const { wrote: _, ...result } = event;
        keep(result);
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
    }
  };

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
