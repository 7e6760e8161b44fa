// Writes a chat turn down as it goes. It touches no agent's budget, and nothing outside .aweek/channels/slack.
import { formatTokens, type Usage } from '../core/budget/usage.ts';
import type { RunnerName } from '../core/fields.ts';
import type { Stop } from '../core/outcome/ending.ts';
import { clip } from '../core/text/text.ts';
import { toIso } from '../core/time/instant.ts';
import type { Ledger } from '../heartbeat/record/recorder.ts';
import type { RunEvent } from '../run/spec.ts';
import { readConfig } from '../store/config.ts';
import type { Files } from '../store/files.ts';
import { type Post, saveThread, type Thread } from '../store/records/slack-threads.ts';
import { chargeTurn, readChatSpend } from '../store/records/slack-usage.ts';
import { loadMask } from '../store/secrets.ts';
import type { Message } from './channel.ts';
import type { Chat } from './chat.ts';
import type { Narrator } from './narrator.ts';

const EXCHANGES_KEPT = 6;
const MAX_KEPT_TEXT = 600;

export interface Turn {
  id: string;
  runner: RunnerName;
  message: Message;
  /** What aweek has posted in the thread. */
  posts: Post[];
  /** The thread's conversation, if it is recent enough to go on in. */
  thread?: Thread;
}

export function chatLimit(files: Files): Stop | undefined {
  const { slackWeeklyTokenLimit: limit, timeZone } = readConfig(files);
  const { tokens } = readChatSpend(files, timeZone, Date.now());
  if (limit === 0 || tokens < limit) return undefined;
  const reason = `Chat has used ${formatTokens(tokens)} of its ${formatTokens(limit)} tokens this week. It resumes on Monday, or once the setting slackWeeklyTokenLimit is raised.`;
  return { for: 'budget', reason };
}

export class ChatLedger implements Ledger {
  readonly #chat: Chat;
  readonly #turn: Turn;
  readonly #narrator: Narrator;
  readonly #startedAt = toIso(Date.now());
  #conversationId?: string;
  #reply = '';

  constructor(chat: Chat, turn: Turn, narrator: Narrator) {
    this.#chat = chat;
    this.#turn = turn;
    this.#narrator = narrator;
  }

  charge(total: readonly Usage[]): Stop | undefined {
    const { project } = this.#chat;
    const turn = { id: this.#turn.id, user: this.#turn.message.user, startedAt: this.#startedAt };
    project.transact((tx) => chargeTurn(tx, turn, total, Date.now()));
    return chatLimit(project);
  }

  /** The conversation is stored as soon as it exists, so that a crash does not lose it. */
  enter(event: RunEvent): void {
    this.#narrator.follow(event);
    if (event.type === 'text' && !event.subagent) this.#reply = event.text;
    if (event.type === 'conversation') this.#conversationId = event.id;
    if (this.#conversationId && (event.type === 'conversation' || event.type === 'end'))
      this.#save(this.#conversationId);
  }

  #save(conversationId: string): void {
    const { project, env } = this.#chat;
    const { message, runner, posts, thread } = this.#turn;
    const kept = (text: string): string => clip(loadMask(project, env)(text), MAX_KEPT_TEXT);
    const exchange = { asked: kept(message.text), reply: kept(this.#reply) };
    const saved: Thread = {
      threadKey: message.threadKey,
      conversationId,
      runner,
      lastUsedAt: toIso(Date.now()),
      shown: posts.length > 0 ? posts.map(({ messageId }) => messageId) : undefined,
      recent: [...(thread?.recent ?? []), exchange].slice(-EXCHANGES_KEPT),
    };
    project.transact((tx) => saveThread(tx, saved));
  }
}
