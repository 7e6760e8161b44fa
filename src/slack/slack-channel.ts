// The chat channel, on Slack's Web API.
import type { KnownBlock, WebClient } from '@slack/web-api';
import { MINUTE } from '../core/time/instant.ts';
import { NO_PREVIEWS, patiently } from '../notify/slack/api.ts';
import { plainText } from '../notify/slack/buttons.ts';
import { addressOf, escapeText, intoMessages } from '../notify/slack/text.ts';
import type { ChatChannel, Message, Press, Reply } from './channel.ts';
import { StreamedReply } from './streamed-reply.ts';

const PATIENCE_MS = MINUTE;
const ignore = (): void => {};

export class SlackChannel implements ChatChannel {
  readonly #client: WebClient;
  readonly #closing: AbortSignal;
  readonly #onFailure: (error: unknown) => void;

  /** Once `closing` is aborted, rate limits are no longer sat out. */
  constructor(client: WebClient, closing: AbortSignal, onFailure: (error: unknown) => void) {
    this.#client = client;
    this.#closing = closing;
    this.#onFailure = onFailure;
  }

  async call<Result>(request: (client: WebClient) => Promise<Result>, patienceMs = PATIENCE_MS): Promise<Result> {
    try {
      return await patiently(() => request(this.#client), patienceMs, this.#closing);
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

  async whisper({ threadKey, user }: Message | Press, text: string): Promise<void> {
    const message = { channel: addressOf(threadKey).channel, user, text: escapeText(text) };
    await this.call(({ chat }) => chat.postEphemeral(message), 0).catch(ignore);
  }

  async retireButtons({ threadKey, messageId, shown }: Press, text: string): Promise<void> {
    if (!shown?.blocks) return;
    const kept = shown.blocks.filter(({ type }) => type !== 'actions') as KnownBlock[];
    const blocks: KnownBlock[] = [...kept, { type: 'context', elements: [plainText(escapeText(text))] }];
    const message = { channel: addressOf(threadKey).channel, ts: messageId, text: shown.text ?? '', blocks };
    await this.call(({ chat }) => chat.update(message)).catch(ignore);
  }
}
