// What a new conversation is told of the one that it replaces. Tool output is left out: it may be what was refused.
import type { Run, TranscriptEntry } from '../../core/outcome/run.ts';
import { clip, oneLine } from '../../core/text/text.ts';
import { gistOf } from '../../core/text/tool-call.ts';
import type { Files } from '../../store/files.ts';
import { readTranscript } from '../../store/records/transcripts.ts';

const RUNS_RECALLED = 3;
const STEPS_RECALLED = 30;
const FILES_RECALLED = 20;

function stepOf(entry: TranscriptEntry): string | [] {
  if (entry.subagent) return [];
  if (entry.type === 'text') return `You said: ${clip(oneLine(entry.text), 300)}`;
  return entry.type === 'tool-call' ? `You called ${entry.tool}: ${clip(oneLine(gistOf(entry.input)), 150)}` : [];
}

/** Empty if none of the runs reached the model. */
export function recapOf(files: Files, earlierRuns: readonly Run[]): string {
  const runs = earlierRuns.filter(({ spend }) => spend.length > 0);
  const steps = runs.slice(-RUNS_RECALLED).flatMap((run) => readTranscript(files, run, {}).entries.flatMap(stepOf));
  const made = [...new Set(runs.flatMap((run) => run.files ?? []))].slice(0, FILES_RECALLED);
  const { summary, reason } = runs.at(-1) ?? {};
  const lines = [
    ...steps.slice(-STEPS_RECALLED),
    steps.length === 0 && summary && `You said: ${clip(oneLine(summary), 1000)}`,
    made.length > 0 && `Files made so far: ${made.join(', ')}`,
    reason && `It ended so: ${clip(oneLine(reason), 500)}`,
  ];
  return lines.filter(Boolean).join('\n');
}
