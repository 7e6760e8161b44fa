import { execFileSync } from 'node:child_process';
import { systemTable } from '../../src/process/process-table.ts';

const ps = (...args: string[]) => {
  try {
    return execFileSync('ps', args, { encoding: 'utf8' }).trim();
  } catch {
    return '';
  }
};

/** A zombie is not alive: in a container nobody may reap it. */
export const isAlive = (pid: number) => /^[^Z]/.test(ps('-o', 'stat=', '-p', String(pid)));

export const parentOf = (pid: number) => Number(ps('-o', 'ppid=', '-p', String(pid)));

export const childrenOf = (pid: number) =>
  ps('-axo', 'pid=,ppid=')
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([, parent]) => parent === pid)
    .map(([child]) => child);

/** The command lines of live processes that name the folder. */
export const processesNaming = (folder: string) =>
  ps('-axwwo', 'args=')
    .split('\n')
    .filter((line) => line.includes(folder));

/** Signals a process only if it or its parent has the sandbox's scratch HOME, which proves that the test started it. */
export function signalOwn({ home }: { home: string }, pid: number, signal: NodeJS.Signals) {
  if (systemTable.carrying(`HOME=${home}`, [pid, parentOf(pid)]).length === 0)
    throw new Error(`${pid} is not this test's process.`);
  process.kill(pid, signal);
}
