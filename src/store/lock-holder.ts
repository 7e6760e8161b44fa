import { basename } from 'node:path';
import { AweekError } from '../core/errors.ts';
import { clip } from '../core/text/text.ts';
import { type Holder, holderOf } from '../process/lock-holder.ts';

const MAX_COMMAND = 160;

export function isHeldByStopped(file: string): boolean {
  return holderOf(file)?.isStopped ?? false;
}

/** Names whoever keeps a lock from everyone else, and says how to free it. */
export function heldUp(file: string, holder: Holder | undefined): AweekError {
  const lock = `aweek's ${basename(file, '.lock')} lock`;
  if (!holder)
    return new AweekError(
      'ELOCKED',
      `${lock} is held by a process that cannot be seen, perhaps another user's.`,
      `Find it with \`sudo lsof ${file}\`, and end it.`,
    );
  const { pid, command, isStopped } = holder;
  // The folders in front of node and of its script would use up the room.
  const who = `process ${pid} (${clip(command.replace(/^(\S*\/)?node (\S*\/)?/, ''), MAX_COMMAND)})`;
  return isStopped
    ? new AweekError(
        'ELOCKED',
        `${lock} is held by ${who}, which is stopped.`,
        `Let it go on with \`kill -CONT ${pid}\`, or end it with \`kill -9 ${pid}\`. Nothing is lost either way.`,
      )
    : new AweekError(
        'ELOCKED',
        `${lock} has been held for a long time by ${who}.`,
        `Wait for it, or end it with \`kill -9 ${pid}\`. Nothing is lost either way.`,
      );
}
