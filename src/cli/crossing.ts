// Where a command differs when it crosses a link. Only link/ fills this in, so without a link it stays empty.
import type { Tunnel } from '../serve/server.ts';
import type { Brought } from '../skills/brought.ts';
import type { Call } from '../skills/registry.ts';

/** The owner's machine, as a command on the server sees it. */
export interface Laptop {
  /** How it names this server to `ssh`. */
  host: string;
  brought: Brought;
  /** The text of each file that the command line names. */
  inputs: Map<string, string>;
  /** For `aweek serve`. `buildDir` is a copy of the one that was named. */
  dashboard?: { tunnel: Tunnel; buildDir?: string; browse(url: string): void };
  /** Waits there, so that keys which were typed meanwhile have arrived. */
  pause(ms: number): Promise<void>;
}

export const crossing: {
  /** Set on the laptop, for a command that runs there and has the server call its operations. */
  call?: Call;
  /** Set on the server, for a command that the laptop has sent. */
  laptop?: Laptop;
} = {};
