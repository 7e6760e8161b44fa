// The conversations of one turn, the main agent's and each subagent's: how long each is, and whether it repeats itself.
import { join } from 'node:path';
import { type Amounts, sumUsage } from '../core/budget/usage.ts';
import type { Ending } from '../core/outcome/ending.ts';
import { Repeats, type Repetition } from '../core/outcome/repeats.ts';
import { digest } from '../files/ids.ts';
import { statsOf } from '../files/walk.ts';
import type { Pace, TurnRequest } from './runner.ts';

export const REPEATING: Ending = { kind: 'stopped', by: { for: 'repeating' } };

/** For a turn that has no limits. */
export const UNPACED: Pace = { open() {}, calling() {}, close() {}, hold: (begin) => begin() };

/** English takes about four bytes a token, code a little over three, and Chinese three. */
const BYTES_PER_TOKEN = 3;
/** A CLI's own instructions and tools. The largest that was measured is 36 kB. */
const CLI_BYTES = 40_000;
/** What a CLI wraps round each message, call and result. */
const WRAPPING_BYTES = 150;
const PROJECT_INSTRUCTIONS = ['AGENTS.md', 'CLAUDE.md'];
/** What a CLI adds to a subagent's answer, and differs every time. */
const SUBAGENT_METADATA = /agentId: \w+|<usage>[^<]*<\/usage>|\bses_\w+/g;

export class Threads {
  readonly #openingBytes: number;
  readonly #bytes = new Map<string, number>();
  /** What the model last wrote in each. */
  readonly #answers = new Map<string, { id: string; bytes: number }>();
  readonly #calls = new Map<string, string[]>();
  readonly #repeats = new Map<string, Repeats>();

  constructor({ banner, identity, folder }: Pick<TurnRequest, 'banner' | 'identity' | 'folder'>) {
    const files = PROJECT_INSTRUCTIONS.reduce((sum, name) => sum + (statsOf(join(folder, name))?.size ?? 0), 0);
    this.#openingBytes = CLI_BYTES + files + Buffer.byteLength(banner + (identity?.systemPrompt ?? ''));
  }

  /** Something that the model will be sent from now on: a text, or so many bytes. */
  told(thread: string, what: string | number): void {
    const bytes = typeof what === 'number' ? what : Buffer.byteLength(what) + WRAPPING_BYTES;
    this.#bytes.set(thread, (this.#bytes.get(thread) ?? this.#openingBytes) + bytes);
  }

  /** A part of the answer that has this id. */
  answered(thread: string, id: string, text: string): void {
    this.told(thread, text);
    const last = this.#answers.get(thread);
    this.#answers.set(thread, { id, bytes: (last?.id === id ? last.bytes : 0) + Buffer.byteLength(text) });
  }

  /** Sets the size that the CLI reports. Without `bytes`, resets it after a compaction. */
  resize(thread: string, bytes = this.#openingBytes): void {
    this.#bytes.set(thread, bytes);
  }

  /** Estimates the cost of the thread's current step, for when the provider gives no counts. It errs high. */
  estimate(thread: string): Amounts {
    const tokens = (bytes = 0): number => Math.ceil(bytes / BYTES_PER_TOKEN);
    const input = tokens(this.#bytes.get(thread) ?? this.#openingBytes);
    return { ...sumUsage([]), input, output: tokens(this.#answers.get(thread)?.bytes) };
  }

  /** A model words the `description` of the same call in different ways. */
  callEnded(thread: string, tool: string, input: unknown, output: string): void {
    const call = JSON.stringify([tool, { ...Object(input), description: undefined }]);
    const calls = this.#calls.get(thread) ?? [];
    this.#calls.set(thread, [...calls, digest(call + output.replace(SUBAGENT_METADATA, ''))]);
  }

  /** Judges the calls that have ended since the thread was last reviewed, as one step. */
  review(thread: string): Repetition | undefined {
    const calls = this.#calls.get(thread);
    if (!calls) return undefined;
    this.#calls.delete(thread);
    const repeats = this.#repeats.get(thread) ?? new Repeats();
    this.#repeats.set(thread, repeats);
    return repeats.add(calls.sort().join());
  }
}
