// Holds each of OpenCode's model requests until the steps before it are metered and the limits have room.
// OpenCode fetches the addresses in its `instructions` setting before every step of every session, and this is one.
// A plugin could do the same, but with one configured OpenCode does not start until it has reached the npm registry.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** OpenCode gives up on a body that is idle for five minutes, and then goes ahead with the step. */
const KEEP_OPEN_MS = 120_000;

export class StepGate {
  /** Called for each step that arrives. It waits until `release` is given the ticket. */
  onArrival: (ticket: string) => void = (ticket) => this.release(ticket);
  /** Whether any step has come here. */
  wasAsked = false;
  readonly #waiting = new Map<string, ServerResponse>();
  readonly #listener = createServer((_request, response) => {
    // OpenCode waits only five seconds for the headers, but as long as it takes for the body.
    response.flushHeaders();
    const keepOpen = setInterval(() => response.write(' '), KEEP_OPEN_MS);
    response.once('close', () => clearInterval(keepOpen));
    this.wasAsked = true;
    const ticket = randomUUID();
    this.#waiting.set(ticket, response);
    this.onArrival(ticket);
  });

  /** Gives the address for OpenCode's `instructions`. */
  async listen(): Promise<string> {
    await once(this.#listener.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.#listener.address() as AddressInfo).port}/`;
  }

  holds(ticket: string): boolean {
    return this.#waiting.has(ticket);
  }

  /** `text` is added to the step's system prompt. */
  release(ticket: string, text = ''): void {
    this.#waiting.get(ticket)?.end(text);
    this.#waiting.delete(ticket);
  }

  /** Call only once OpenCode has exited: after a broken connection it goes ahead with the step. */
  close(): void {
    this.#listener.close().closeAllConnections();
  }
}
