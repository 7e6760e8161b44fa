// A reply as Slack streams, sent by one loop. When a stream fails, what it had not taken follows in plain messages.
import { setTimeout as pause } from 'node:timers/promises';
import type { AnyChunk, WebClient } from '@slack/web-api';
import { MINUTE, SECOND } from '../core/time/instant.ts';
import { refusalOf } from '../notify/slack/api.ts';
import { addressOf, escapeMarkdown, startThatFits } from '../notify/slack/text.ts';
import type { Activity, ChatChannel, Message, Reply } from './channel.ts';

/** What a reply needs of its channel. */
interface Sender extends Pick<ChatChannel, 'say'> {
  call<Result>(request: (client: WebClient) => Promise<Result>, maxWaitMs?: number): Promise<Result>;
}

// Slack ends a stream after about five minutes, and refuses one of more than about 11,000 bytes.
const MAX_AGE_MS = 4 * MINUTE;
const MAX_BYTES = 9000;
const APPEND_EVERY_MS = SECOND;
const FIRST_LOOK_EVERY_MS = 100;

type Part = string | Activity;

interface Stream {
  ts: string;
  openedAt: number;
  room: number;
  /** Rows that are still in progress. Slack shows one that is left open as failed. */
  open: Map<string, Activity>;
}

function chunkOf(part: Part): AnyChunk {
  if (typeof part === 'string') return { type: 'markdown_text', text: escapeMarkdown(part) };
  return { type: 'task_update', ...part, title: escapeMarkdown(part.title) };
}

export class StreamedReply implements Reply {
  readonly #slack: Sender;
  readonly #to: Message;
  readonly #onStop: () => void;
  readonly #ending = new AbortController();
  readonly #unsent: Part[] = [];
  readonly #done: Promise<void>;
  #stream?: Stream;
  #canStream = true;
  #undelivered = '';

  constructor(slack: Sender, to: Message, onStop: () => void) {
    this.#slack = slack;
    this.#to = to;
    this.#onStop = onStop;
    this.#done = this.#deliver();
  }

  write(text: string): void {
    const last = this.#unsent.at(-1);
    if (typeof last === 'string') this.#unsent.splice(-1, 1, last + text);
    else if (text) this.#unsent.push(text);
  }

  show(activity: Activity): void {
    this.#unsent.push(activity);
  }

  async end(): Promise<string> {
    this.#ending.abort();
    await this.#done;
    return this.#undelivered;
  }

  async #deliver(): Promise<void> {
    const { signal } = this.#ending;
    await this.#setStatus('is thinking…');
    for (let last = false; !last; ) {
      await pause(this.#stream ? APPEND_EVERY_MS : FIRST_LOOK_EVERY_MS, undefined, { signal }).catch(() => {});
      last = signal.aborted;
      if (this.#canStream) await this.#streamUnsent();
      // Plain messages wait for the end of a passage, which a tool call marks.
      const passages = last ? this.#unsent.length : this.#unsent.findLastIndex((part) => typeof part !== 'string');
      if (!this.#canStream) await this.#post(this.#unsent.splice(0, passages));
    }
    await this.#close('error');
    await this.#setStatus('');
  }

  async #streamUnsent(): Promise<void> {
    if (this.#stream && Date.now() - this.#stream.openedAt > MAX_AGE_MS) {
      this.#unsent.unshift(...this.#stream.open.values());
      await this.#close('complete');
    }
    for (let full = this.#unsent.length > 0; full && this.#canStream; ) {
      const taken = this.#take(this.#stream?.room ?? MAX_BYTES);
      full = taken.full;
      try {
        if (taken.parts.length > 0) await this.#send(taken.parts, taken.room);
      } catch (error) {
        this.#unsent.unshift(...taken.parts);
        this.#canStream = false;
        if (refusalOf(error) === 'stopped_by_user') this.#onStop();
      }
      if (full || !this.#canStream) await this.#close('complete');
    }
  }

  /** Takes as much as fits, and says how much room is left after it. */
  #take(room: number): { parts: Part[]; room: number; full: boolean } {
    const parts: Part[] = [];
    for (let next = this.#unsent.shift(); next !== undefined; next = this.#unsent.shift()) {
      const part = typeof next === 'string' ? startThatFits(next, room) : next;
      const size = Buffer.byteLength(typeof part === 'string' ? escapeMarkdown(part) : JSON.stringify(chunkOf(part)));
      if (part && size <= room) parts.push(part);
      if (part !== next || size > room) {
        this.#unsent.unshift(typeof next === 'string' ? next.slice(String(part).length) : next);
        return { parts, room: 0, full: true };
      }
      room -= size;
    }
    return { parts, room, full: false };
  }

  async #send(parts: readonly Part[], room: number): Promise<void> {
    const { threadKey, user, team } = this.#to;
    const address = addressOf(threadKey);
    const chunks = parts.map(chunkOf);
    if (this.#stream) {
      const { ts } = this.#stream;
      await this.#slack.call(({ chat }) => chat.appendStream({ channel: address.channel, ts, chunks }));
    } else {
      const opening = { ...address, chunks, recipient_user_id: user, recipient_team_id: team };
      // Slack counts from when it takes the request, however late its answer comes.
      const openedAt = Date.now();
      const { ts = '' } = await this.#slack.call(({ chat }) => chat.startStream(opening));
      this.#stream = { ts, openedAt, room, open: new Map() };
    }
    this.#stream.room = room;
    for (const part of parts) {
      if (typeof part === 'string') continue;
      if (part.status === 'in_progress') this.#stream.open.set(part.id, part);
      else this.#stream.open.delete(part.id);
    }
  }

  /** A stream that cannot be stopped has its text already, and Slack ends it by itself. */
  async #close(status: Activity['status']): Promise<void> {
    if (!this.#stream) return;
    const { ts, open } = this.#stream;
    this.#stream = undefined;
    const chunks = [...open.values()].map((activity) => chunkOf({ ...activity, status }));
    const closing = { channel: addressOf(this.#to.threadKey).channel, ts, ...(chunks.length > 0 && { chunks }) };
    await this.#slack.call(({ chat }) => chat.stopStream(closing)).catch(() => {});
  }

  async #post(parts: readonly Part[]): Promise<void> {
    const text = parts.filter((part) => typeof part === 'string').join('');
    // Once a part is held up, the rest waits behind it.
    this.#undelivered += this.#undelivered ? text : await this.#slack.say(this.#to.threadKey, text);
  }

  /** Not every workspace shows a status. */
  async #setStatus(status: string): Promise<void> {
    const { channel, thread_ts } = addressOf(this.#to.threadKey);
    const request = { channel_id: channel, thread_ts, status };
    await this.#slack.call(({ assistant }) => assistant.threads.setStatus(request), 0).catch(() => {});
  }
}
