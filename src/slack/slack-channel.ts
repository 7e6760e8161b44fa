// The chat channel, on Slack's Web API.
import type { KnownBlock, WebClient } from '@slack/web-api';
import { MINUTE, SECOND } from '../core/time/instant.ts';
import { describeFailure, NO_PREVIEWS, refusalOf, withRateLimitRetries } from '../notify/slack/api.ts';
import { plainText } from '../notify/slack/buttons.ts';
import { addressOf, escapeText, intoMessages } from '../notify/slack/text.ts';
import type { ChatChannel, History, Message, Press, Quotation, Reply } from './channel.ts';
import { readQuotation } from './quotations.ts';
import { reviseForm } from './revise-form.ts';
import { StreamedReply } from './streamed-reply.ts';

const MAX_RATE_LIMIT_WAIT_MS = MINUTE;
/** Short, since someone is waiting for an answer. */
const HISTORY_MAX_WAIT_MS = 5 * SECOND;
const HISTORY_PAGES = 5;
const HISTORY_PAGE_SIZE = 200;
const ignore = (): void => {};

export class SlackChannel implements ChatChannel {
  /** Known once Slack has said whose token it is, which is before any message arrives. */
  botUserId = '';
  readonly #client: WebClient;
  readonly #closing: AbortSignal;
  readonly #onFailure: (error: unknown) => void;

  /** Once `closing` is aborted, a rate limit fails the call instead of being waited out. */
  constructor(client: WebClient, closing: AbortSignal, onFailure: (error: unknown) => void) {
    this.#client = client;
    this.#closing = closing;
    this.#onFailure = onFailure;
  }

  async call<Result>(
    request: (client: WebClient) => Promise<Result>,
    maxWaitMs = MAX_RATE_LIMIT_WAIT_MS,
  ): Promise<Result> {
    try {
      return await withRateLimitRetries(() => request(this.#client), maxWaitMs, this.#closing);
    } catch (error) {
      this.#onFailure(error);
      throw error;
    }
  }

  reply(to: Message, onStop: () => void): Reply {
    return new StreamedReply(this, to, onStop);
  }

  async say(threadKey: string, text: string): Promise<string> {
    const pieces = intoMessages(text).filter((piece) => piece.trim());
    for (const [index, piece] of pieces.entries()) {
      const message = { ...addressOf(threadKey), text: escapeText(piece), ...NO_PREVIEWS };
      try {
        await this.call(({ chat }) => chat.postMessage(message));
      } catch {
        return pieces.slice(index).join('');
      }
    }
    return '';
  }

  async history({ threadKey, messageId }: Message): Promise<History> {
    const { channel, thread_ts: ts } = addressOf(threadKey);
    // By timestamp, since each page may begin with the thread's first message again.
    const found = new Map<string, Quotation>();
    const ending = (flaw?: string): History => ({ messages: [...found.values()], flaw });
    let cursor: string | undefined;
    try {
      for (let pages = 0; pages < HISTORY_PAGES; pages++) {
        const request = { channel, ts, latest: messageId, limit: HISTORY_PAGE_SIZE, cursor };
        const page = await this.call(({ conversations }) => conversations.replies(request), HISTORY_MAX_WAIT_MS);
        for (const message of page.messages ?? [])
          if (message.ts && message.ts < messageId) found.set(message.ts, readQuotation(message, this.botUserId));
        cursor = page.response_metadata?.next_cursor;
        if (!cursor) return ending();
      }
      return ending(`This thread is too long, so I have read only its first ${found.size} messages.`);
    } catch (error) {
      const fix =
        refusalOf(error) === 'missing_scope'
          ? 'At a terminal, `aweek doctor` names the scope that the app lacks.'
          : 'Forward or paste what I should know.';
      const part = found.size > 0 ? 'all of ' : '';
      return ending(`I cannot read ${part}the thread above your message (${describeFailure(error)}). ${fix}`);
    }
  }

  async whisper({ threadKey, user }: Message | Press, text: string): Promise<void> {
    const message = { channel: addressOf(threadKey).channel, user, text: escapeText(text) };
    await this.call(({ chat }) => chat.postEphemeral(message), 0).catch(ignore);
  }

  async askWords(press: Press, question: string): Promise<boolean> {
    if (!press.trigger) return false;
    const request = { trigger_id: press.trigger, view: reviseForm(press, question) };
    return this.call(({ views }) => views.open(request), 0).then(
      () => true,
      () => false,
    );
  }

  async retireButtons(
    { threadKey, messageId, shown }: Pick<Press, 'threadKey' | 'messageId' | 'shown'>,
    text: string,
  ): Promise<void> {
    if (!shown?.blocks) return;
    const kept = shown.blocks.filter(({ type }) => type !== 'actions') as KnownBlock[];
    const blocks: KnownBlock[] = [...kept, { type: 'context', elements: [plainText(escapeText(text))] }];
    const message = { channel: addressOf(threadKey).channel, ts: messageId, text: shown.text ?? '', blocks };
    await this.call(({ chat }) => chat.update(message)).catch(ignore);
  }
}
