// Writes a chat turn down as it goes. It touches no agent's budget or files.
import { type Flight, type Grant, grantUnder, type Limit } from '../core/budget/reservations.ts';
import { formatTokens, type Usage } from '../core/budget/usage.ts';
import { FileError } from '../core/errors.ts';
import type { RunnerName } from '../core/fields.ts';
import type { Stop } from '../core/outcome/ending.ts';
import { explainUnknownSpend } from '../core/schedule/explain.ts';
import { clip } from '../core/text/text.ts';
import { toIso } from '../core/time/instant.ts';
import type { Ledger } from '../heartbeat/record/recorder.ts';
import type { RunEvent } from '../run/spec.ts';
import { readConfig } from '../store/config.ts';
import type { Files } from '../store/files.ts';
import { markBudgetWeek } from '../store/records/budget-week.ts';
import { type Post, saveThread, type Thread } from '../store/records/slack-threads.ts';
import { chargeTurn, readChatSpend } from '../store/records/slack-usage.ts';
import { loadMask } from '../store/secrets.ts';
import type { Background } from './background.ts';
import type { Message } from './channel.ts';
import type { Chat } from './chat.ts';
import type { Narrator } from './narrator.ts';

const EXCHANGES_KEPT = 6;
const MAX_KEPT_TEXT = 600;

export interface Turn {
  id: string;
  runner: RunnerName;
  message: Message;
  background: Background;
  /** What aweek has posted in the thread. */
  posts: Post[];
  /** The thread's conversation, if it is recent enough to resume. */
  thread?: Thread;
}

/** The steps in flight of each turn. One process answers all of a project's chat, so they need not be stored. */
const flights = new WeakMap<Chat, Map<string, Flight>>();

function readLimits(files: Files): Limit[] {
  const { slackWeeklyTokenLimit: limit, timeZone } = readConfig(files);
  let tokens: number;
  try {
    ({ tokens } = readChatSpend(files, timeZone, Date.now()));
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    return [{ unit: 'tokens', left: 0, stop: { for: 'budget', reason: explainUnknownSpend("Chat's", error).reason } }];
  }
  if (limit === 0) return [];
  const reason = `Chat has used ${formatTokens(tokens)} of its ${formatTokens(limit)} tokens this week. It resumes on Monday, or once the setting slackWeeklyTokenLimit is raised.`;
  return [{ unit: 'tokens', left: limit - tokens, stop: { for: 'budget', reason } }];
}

export function chatLimit(files: Files): Stop | undefined {
  return readLimits(files).find(({ left }) => left <= 0)?.stop;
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

  async charge(total: readonly Usage[]): Promise<Stop | undefined> {
    const { project } = this.#chat;
    const turn = { id: this.#turn.id, user: this.#turn.message.user, startedAt: this.#startedAt };
    await project.transactWhenFree((tx) => chargeTurn(tx, turn, total, Date.now()));
    await project.transactWhenFree((tx) => markBudgetWeek(tx, readConfig(tx).timeZone, Date.now()));
    return chatLimit(project);
  }

  async reserve(flight: Flight, wanted: number): Promise<Grant> {
    const byTurn = flights.get(this.#chat) ?? new Map<string, Flight>();
    flights.set(this.#chat, byTurn);
    byTurn.delete(this.#turn.id);
    const others = [...byTurn.values()];
    const limits = wanted > 0 ? readLimits(this.#chat.project).map((limit) => ({ ...limit, others })) : [];
    const grant = grantUnder(flight, wanted, limits);
    const moving = flight.moving + grant.granted;
    if (moving + flight.calling > 0) byTurn.set(this.#turn.id, { ...flight, moving });
    return grant;
  }

  /** The conversation is stored as soon as it exists, so that a crash does not lose it. */
  async enter(event: RunEvent): Promise<void> {
    this.#narrator.follow(event);
    if (event.type === 'text' && !event.subagent) this.#reply = event.text;
    if (event.type === 'conversation') this.#conversationId = event.id;
    if (this.#conversationId && (event.type === 'conversation' || event.type === 'end'))
      await this.#save(this.#conversationId);
  }

  async #save(conversationId: string): Promise<void> {
    const { project, env } = this.#chat;
    const { message, background, runner, posts, thread } = this.#turn;
    const kept = (text: string): string => clip(loadMask(project, env)(text), MAX_KEPT_TEXT);
    const exchange = { asked: kept(message.text), reply: kept(this.#reply) };
    const saved: Thread = {
      threadKey: message.threadKey,
      conversationId,
      runner,
      lastUsedAt: toIso(Date.now()),
      shown: posts.length > 0 ? posts.map(({ messageId }) => messageId) : undefined,
      quotesOthers: thread?.quotesOthers || background.quotesOthers || undefined,
      recent: [...(thread?.recent ?? []), exchange].slice(-EXCHANGES_KEPT),
    };
    await project.transactWhenFree((tx) => saveThread(tx, saved));
  }
}
