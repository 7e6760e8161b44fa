import type { TranscriptEntry } from '../../core/outcome/run.ts';
import { clip } from '../../core/text/text.ts';
import { toIso } from '../../core/time/instant.ts';
import { MEBIBYTE } from '../../files/text-file.ts';
import { appendToTranscript, MAX_ENTRY_TEXT } from '../../store/records/transcripts.ts';
import type { Job } from '../job.ts';

const MAX_TRANSCRIPT = 100 * MEBIBYTE;

type Untimed<Entry> = Entry extends unknown ? Omit<Entry, 'at'> : never;

/** One run's transcript. It masks before it cuts, so that no part of a secret is left at the cut. */
export class Transcript {
  readonly #job: Job;
  #size = 0;

  constructor(job: Job) {
    this.#job = job;
  }

  add(entry: Untimed<TranscriptEntry>): void {
    if (this.#size > MAX_TRANSCRIPT) return;
    this.#size += this.#append(entry);
    if (this.#size > MAX_TRANSCRIPT)
      this.note(`The transcript ends here, at its limit of ${MAX_TRANSCRIPT / MEBIBYTE} MiB.`);
  }

  /** aweek's own words, which are written even past the limit. */
  note(text: string): void {
    this.#append({ type: 'note', text });
  }

  #append(raw: Untimed<TranscriptEntry>): number {
    const { project, run, mask } = this.#job;
    const entry = { at: toIso(Date.now()), ...mask(raw) };
    if ('text' in entry) entry.text = clip(entry.text, MAX_ENTRY_TEXT);
    if (entry.type === 'tool-result') entry.output = clip(entry.output, MAX_ENTRY_TEXT);
    if (entry.type === 'tool-call') {
      const json = JSON.stringify(entry.input) ?? '';
      if (json.length > MAX_ENTRY_TEXT) entry.input = clip(json, MAX_ENTRY_TEXT);
    }
    return appendToTranscript(project, run, entry);
  }
}
