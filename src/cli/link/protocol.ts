// What the two ends of a link agree on. Everything travels as JSON on ssh's stdin and stdout, so no shell reads any of it.
import manifest from '../../../package.json' with { type: 'json' };
import type { Brought } from '../../skills/brought.ts';

/** The only word that follows `aweek` in the server's shell. main.ts knows it too. */
export const ENTRY = '__linked';

/** Raise `protocol` with any change to the messages. The shape of the greeting itself must never change. */
export const GREETING = { version: manifest.version, protocol: 1 };

export interface Screen {
  isTTY: boolean;
  columns?: number;
  rows?: number;
}

export type Output = 'stdout' | 'stderr';

export interface Terminal extends Record<Output, Screen> {
  hasKeyboard: boolean;
}

/** Variables to set for the command. `null` unsets one. */
export type Variables = Record<string, string | null>;

export interface CommandLine {
  args: string[];
  /** Where the owner is, from the top of their checkout. */
  subfolder: string;
  host: string;
  variables: Variables;
  terminal: Terminal;
  inputs: [name: string, text: string][];
  brought: Brought;
  dashboard?: Listening & { buildDir?: string };
}

export interface Listening {
  port: number;
  names: string[];
}

export type Ending = { exitCode: number } | { signal: NodeJS.Signals };

/** One end of each connection to the dashboard. */
export interface TunnelEnd {
  tunnelWrite(input: { id: number; bytes: string }): Promise<void>;
  tunnelClose(input: { id: number; isAbrupt: boolean }): void;
}

/** All that a server can ask of the laptop. None of it names a file or a program. */
export interface LaptopMethods extends TunnelEnd {
  greet(input: typeof GREETING): void;
  write(input: { to: Output; bytes: string }): void;
  readKeys(input: { isWanted: boolean }): void;
  setRawMode(input: { isRaw: boolean }): void;
  pause(input: { ms: number }): Promise<void>;
  suspend(input: object): void;
  browse(input: { url: string }): void;
}
