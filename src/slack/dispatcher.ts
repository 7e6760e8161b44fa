// Every message and button press arrives here. This checks the allowlist, drops repeats and keeps each thread in order.

import { setTimeout as pause } from 'node:timers/promises';
import { AweekError, describeError, messageOf } from '../core/errors.ts';
import { prose } from '../core/text/quote.ts';
import { channelLockFile } from '../notify/outbox.ts';
import { isLocked } from '../store/locks.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { readSlackSettings } from '../store/records/slack-settings.ts';
import { claimEvent, readPosts } from '../store/records/slack-threads.ts';
import { handlePress } from './buttons.ts';
import { isReply, type Message, type Press } from './channel.ts';
import { type Chat, say } from './chat.ts';
import { handleRequest } from './requests.ts';
import { SHUT_DOWN, STOPPED, takeTurn } from './turn.ts';
import { isWord } from './typed.ts';

const MAX_TURNS_IN_THREAD = 20;

/** A post is recorded just after Slack shows it, so a quick press or reply waits a little for a delivery under way. */
async function postsRecorded(project: Project, { type, threadKey, messageId }: Message | Press): Promise<void> {
  // Slack lets a press open a form for only 3 s, so it does not wait for the files that follow its message.
  const isKnown = (): boolean =>
    type === 'press' && readPosts(project, threadKey).some((post) => post.messageId === messageId);
  const isDelivering = (): boolean => isLocked(channelLockFile(project, 'slack'));
  for (let look = 0; look < 60 && isDelivering() && !isKnown(); look++) await pause(50);
}

export class Dispatcher {
  readonly #chat: Chat;
  /** The tail of each named queue. */
  readonly #queues = new Map<string, Promise<void>>();
  /** The turns that are running or waiting, each with its thread. */
  readonly #turns = new Map<AbortController, string>();
  readonly #turnedAway = new Set<string>();
  #closed = false;

  constructor(chat: Chat) {
    this.#chat = chat;
  }

  /** Returns at once. */
  receive(inbound: Message | Press): void {
    this.#enqueue(`arrivals ${inbound.threadKey}`, inbound, () => this.#admit(inbound));
  }

  /** Ends every turn, and resolves once each thread has been told. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const turn of this.#turns.keys()) turn.abort(SHUT_DOWN);
    while (this.#queues.size > 0) await Promise.all(this.#queues.values());
  }

  #enqueue(queue: string, { threadKey }: Message | Press, work: () => Promise<void>): void {
    const { project, env } = this.#chat;
    const done = (this.#queues.get(queue) ?? Promise.resolve())
      .then(work)
      .catch((error: unknown) => {
        if (!(error instanceof AweekError)) log(project, env, `In ${threadKey}: ${messageOf(error)}`);
        const { message, hint } = describeError(error);
        return say(this.#chat, threadKey, prose(message, hint));
      })
      .catch((error: unknown) => log(project, env, `Could not answer in ${threadKey}: ${messageOf(error)}`))
      .finally(() => this.#queues.get(queue) === done && this.#queues.delete(queue));
    this.#queues.set(queue, done);
  }

  async #admit(inbound: Message | Press): Promise<void> {
    const { project, env } = this.#chat;
    const overheard = inbound.type === 'message' && !inbound.addressed;
    if (!readSlackSettings(project, env).allowedUsers.includes(inbound.user))
      return overheard ? undefined : this.#turnAway(inbound);
    if (inbound.type === 'press' || isReply(inbound)) await postsRecorded(project, inbound);
    if (inbound.type === 'press') return handlePress(this.#chat, inbound);
    if (overheard && readPosts(project, inbound.threadKey).length === 0) return;
    if (project.transact((tx) => claimEvent(tx, `${inbound.threadKey}:${inbound.messageId}`, Date.now())))
      await this.#route(inbound);
  }

  async #turnAway(inbound: Message | Press): Promise<void> {
    if (this.#turnedAway.has(inbound.user)) return;
    this.#turnedAway.add(inbound.user);
    const text = `You are not on this project's allowlist. Its owner can add your member id, ${inbound.user}.`;
    await this.#chat.channel.whisper(inbound, text);
  }

  async #route(message: Message): Promise<void> {
    const { threadKey, text } = message;
    const tell = (words: string): Promise<void> => say(this.#chat, threadKey, words);
    const underWay = [...this.#turns].filter(([turn, key]) => key === threadKey && !turn.signal.aborted);
    if (isWord(text, 'stop') && underWay.length > 0) {
      for (const [turn] of underWay) turn.abort(STOPPED);
      return;
    }
    if (message.hasFiles) await tell('I cannot open attachments, so I go by the text alone.');
    if (message.forwarded.some((each) => !each.text))
      await tell('Slack gave me no text for a message that you forwarded.');
    if (!text && !message.forwarded.some((each) => each.text)) {
      if (message.hasFiles || message.forwarded.length > 0) return;
      // A mention with no text, in a thread, is about the messages above it.
      if (message.isDirect || !isReply(message)) return tell('Ask me anything, or send `drafts` or `agent: a task`.');
    }
    if (await handleRequest(this.#chat, message)) return;
    if (underWay.length >= MAX_TURNS_IN_THREAD)
      return tell(`${MAX_TURNS_IN_THREAD} messages wait in this thread already, so this one is not taken.`);

    const turn = new AbortController();
    if (this.#closed) turn.abort(SHUT_DOWN);
    this.#turns.set(turn, threadKey);
    this.#enqueue(`turns ${threadKey}`, message, () =>
      takeTurn(this.#chat, message, turn).finally(() => this.#turns.delete(turn)),
    );
  }
}
