// Which process holds a file's lock. The kernel's lock carries no pid, so this looks at the files that processes have open.
import { spawnSync } from 'node:child_process';
import { readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { readProc } from './process-table.ts';

const TOOL_TIMEOUT_MS = 5000;

export interface Holder {
  pid: number;
  command: string;
  /** As after Ctrl-Z, or in a debugger. */
  isStopped: boolean;
}

/** A process may exit or close a file between two reads, and another user's process cannot be inspected at all. */
function unlessGone<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function holdsLock(pid: number, file: string): boolean {
  const isLock = (fd: string): boolean =>
    unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) === file &&
    readProc(`${pid}/fdinfo/${fd}`).includes('lock:');
  return unlessGone(() => readdirSync(`/proc/${pid}/fd`))?.some(isLock) ?? false;
}

function holderInProc(file: string): Holder | undefined {
  const real = realpathSync.native(file);
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  const pid = pids.find((candidate) => holdsLock(candidate, real));
  if (pid === undefined) return undefined;
  const command = readProc(`${pid}/cmdline`).replaceAll('\0', ' ').trim();
  return { pid, command, isStopped: /^State:\s+t/im.test(readProc(`${pid}/status`)) };
}

function outputOf(program: string, ...args: string[]): string {
  const env = { PATH: '/usr/bin:/usr/sbin:/bin', LC_ALL: 'C' };
  return spawnSync(program, args, { encoding: 'utf8', env, timeout: TOOL_TIMEOUT_MS }).stdout?.trim() ?? '';
}

/** Whoever has the file open holds it, since a waiter opens it only for an instant at a time. */
export function holderByLsof(file: string): Holder | undefined {
  const pid = Number.parseInt(outputOf('lsof', '-t', '--', file), 10);
  const [, state, command] =
    (pid && /^(\S+) +(.*)/.exec(outputOf('ps', '-ww', '-o', 'stat=,command=', '-p', `${pid}`))) || [];
  return state && command ? { pid, command, isStopped: /^t/i.test(state) } : undefined;
}

/** Undefined when the lock is free, or its holder cannot be seen. */
export function holderOf(file: string): Holder | undefined {
  return unlessGone(() => (process.platform === 'linux' ? holderInProc(file) : holderByLsof(file)));
}
