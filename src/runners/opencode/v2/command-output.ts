// OpenCode 2 sends no event while a command prints. It writes the output to a file, whose growth is a sign of life.
import { statSync } from 'node:fs';
import type { Inbound } from './turn.ts';

const POLL_MS = 500;

export class CommandOutput {
  readonly #running = new Map<string, { file: string; size: number }>();
  readonly #timer: NodeJS.Timeout;

  constructor(onOutput: () => void) {
    this.#timer = setInterval(() => {
      for (const command of this.#running.values()) {
        const size = statSync(command.file, { throwIfNoEntry: false })?.size ?? 0;
        if (size !== command.size) onOutput();
        command.size = size;
      }
    }, POLL_MS);
  }

  follow(event: Inbound): void {
    if (event.type === 'shell.created') this.#running.set(event.data.info.id, { file: event.data.info.file, size: 0 });
    if (event.type === 'shell.exited') this.#running.delete(event.data.id);
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
