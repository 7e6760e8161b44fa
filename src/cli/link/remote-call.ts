import type { Brought } from '../../skills/brought.ts';
import type { Server } from './connection.ts';

/** One call of an operation on the server. */
export interface RemoteCall {
  server: Server;
  /** It has passed the operation's schema. */
  input: Record<string, unknown>;
  /** Makes the call, with these fields of the input replaced. */
  send(changes?: object, brought?: Brought): Promise<unknown>;
}
