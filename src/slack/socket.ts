// One Socket Mode connection, from its first call to its end. The SDK's own reconnecting is off: it hangs on a revoked
// token, and crashes the process on an invalid one.
import { SocketModeClient } from '@slack/socket-mode';
import { SECOND } from '../core/time/instant.ts';
import { clientOptions, SILENT } from '../notify/slack/api.ts';
import { parseObject } from '../process/output.ts';

const HELLO_WITHIN_MS = 20 * SECOND;
/** The SDK's 5 s drops a sound socket when the machine is busy. */
const PONG_WITHIN_MS = 20 * SECOND;

export interface SocketOptions {
  appToken: string;
  apiUrl?: string;
  signal: AbortSignal;
  /** `connections` counts this one too. */
  onHello(connections: number): void;
  /** Must not throw. */
  onEnvelope(payload: unknown): void;
}

/** Resolves when a socket that was open has closed, and rejects when none could be opened. */
export async function holdSocket({ appToken, apiUrl, signal, onHello, onEnvelope }: SocketOptions): Promise<void> {
  signal.throwIfAborted();
  const client = new SocketModeClient({
    appToken,
    autoReconnectEnabled: false,
    clientPingTimeout: PONG_WITHIN_MS,
    logger: SILENT,
    clientOptions: clientOptions(apiUrl),
  });
  client.on('ws_message', (frame: unknown) => {
    const hello = parseObject<{ type?: string; num_connections?: number }>(String(frame));
    if (hello?.type === 'hello') onHello(hello.num_connections ?? 1);
  });
  client.on('slack_event', ({ ack, body }: { ack: () => Promise<void>; body: unknown }) => {
    // If the acknowledgement is lost, Slack sends the event again and it is known by then.
    ack().catch(() => {});
    onEnvelope(body);
  });

  const closed = new Promise((resolve) => client.once('disconnected', resolve));
  const close = (): void => void client.disconnect();
  const deadline = setTimeout(close, HELLO_WITHIN_MS);
  signal.addEventListener('abort', close);
  try {
    await Promise.race([client.start(), closed.then(() => Promise.reject())]).catch((error: unknown) => {
      throw error ?? new Error('the socket closed before Slack greeted it');
    });
    clearTimeout(deadline);
    await closed;
  } finally {
    clearTimeout(deadline);
    signal.removeEventListener('abort', close);
  }
}
