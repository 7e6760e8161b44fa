// What a run's events show of its work, apart from what the agent claims.
import type { Ending } from '../core/outcome/ending.ts';
import { MAX_SUMMARY } from '../core/outcome/run.ts';
import type { RunEvent } from './spec.ts';

const AWEEK_TOOL = /^(mcp__)?aweek_/;
const MAX_CLOSING_TEXTS = 20;

const isLong = (text: string): boolean => text.length > MAX_SUMMARY;

export class Observed {
  ending: Ending = { kind: 'stopped' };
  /** Paths that file tools wrote. */
  readonly written = new Set<string>();
  /** Whether the model began any answer. */
  answered = false;
  /** Whether the CLI did more than start and exit. */
  cameUp = false;
  /** True while the agent has said nothing, and no call of its has worked or been refused. */
  silent = true;
  /** The agent's last message. A short reply to the reminder does not replace it. */
  lastText?: string;
  #closingTexts: string[] = [];
  #reminded = false;

  /** All that the agent said after its last piece of work, and any long message. It may have said it beside a call to `report`. */
  get answer(): string {
    return this.#closingTexts.join('\n\n');
  }

  follow(event: RunEvent): void {
    this.cameUp ||= !['prompt', 'restart', 'process', 'end'].includes(event.type);
    switch (event.type) {
      case 'prompt':
        this.#reminded = event.isReminder === true;
        break;
      case 'conversation':
        this.answered = true;
        break;
      case 'text':
        if (event.subagent || !event.text.trim()) break;
        this.silent = false;
        if (this.#reminded && this.lastText && !isLong(event.text)) break;
        this.lastText = event.text;
        this.#closingTexts = [...this.#closingTexts, event.text].slice(-MAX_CLOSING_TEXTS);
        break;
      case 'tool-call':
        if (!AWEEK_TOOL.test(event.tool) && !this.#reminded) this.#closingTexts = this.#closingTexts.filter(isLong);
        break;
      case 'tool-result':
        this.silent &&= event.isError;
        for (const path of event.wrote ?? []) this.written.add(path);
        break;
      case 'denial':
        this.silent = false;
        break;
      case 'end':
        this.ending = event.ending;
    }
  }
}
