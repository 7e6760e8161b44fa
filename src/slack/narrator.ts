// A turn's events as the reader sees them: its text, with secrets masked, and a row for each tool call.
import { clip, oneLine, printable } from '../core/text/text.ts';
import { gistOf } from '../core/text/tool-call.ts';
import type { RunEvent } from '../run/spec.ts';
import type { Reply } from './channel.ts';
import type { StreamMask } from './stream-mask.ts';

const MAX_TITLE = 100;

const LOST = 'Our earlier conversation is no longer available, so I am starting afresh.';
const REFUSED = 'The provider refuses our earlier conversation, so I am going on from a summary of it.';

function titleOf(tool: string, input: unknown): string {
  const subject = gistOf(input);
  const name = tool.replace(/^(mcp__aweek__|aweek_)/, 'aweek ');
  return subject ? `${name}: ${subject}` : name;
}

export class Narrator {
  hasSpoken = false;
  readonly #reply: Reply;
  readonly #mask: StreamMask;
  readonly #titles = new Map<string, string>();
  /** What has streamed of the passage that is being written. */
  #passage = '';

  constructor(reply: Reply, mask: StreamMask) {
    this.#reply = reply;
    this.#mask = mask;
  }

  follow(event: RunEvent): void {
    if ('subagent' in event && event.subagent) return;
    if (event.type === 'text-delta') this.#write(event.text);
    else if (event.type === 'text') this.#complete(event.text);
    else if (event.type === 'restart') this.remark(event.because === 'refused' ? REFUSED : LOST);
    else if (event.type === 'tool-call') {
      const title = clip(oneLine(this.#mask.whole(printable(titleOf(event.tool, event.input)))), MAX_TITLE);
      this.#titles.set(event.id, title);
      this.#reply.show({ id: event.id, title, status: 'in_progress' });
    } else if (event.type === 'tool-result') {
      const title = this.#titles.get(event.id);
      if (title) this.#reply.show({ id: event.id, title, status: event.isError ? 'error' : 'complete' });
    }
  }

  /** A passage of aweek's own. */
  remark(text: string): void {
    this.endPassage();
    this.#complete(text);
  }

  endPassage(): void {
    this.#reply.write(this.#mask.rest());
    this.#passage = '';
  }

  #write(text: string): void {
    if (!text) return;
    const gap = this.hasSpoken && !this.#passage ? '\n\n' : '';
    this.#reply.write(this.#mask.next(gap + printable(text)));
    this.#passage += text;
    this.hasSpoken = true;
  }

  /** The whole passage follows its deltas, and a CLI may have streamed only part of it, or none. */
  #complete(whole: string): void {
    if (whole.startsWith(this.#passage)) this.#write(whole.slice(this.#passage.length));
    else if (!this.#passage.includes(whole.trim())) this.remark(whole);
    this.endPassage();
  }
}
