// What the system says about its live processes: /proc on Linux, ps elsewhere.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';

/** A pid with its start time, so that a reused pid is never mistaken for it. */
export interface ProcessIdentity {
  pid: number;
  started: string;
}

export interface LiveProcess extends ProcessIdentity {
  parent: number;
  group: number;
}

export interface ProcessTable {
  /** Every live process, or the one with `pid`. Zombies are left out. */
  list(pid?: number): LiveProcess[];
  /** Whether one start time is known to be earlier than another. */
  precedes(started: string, other: string): boolean;
  /** Those of `pids` that started with `entry` (`NAME=value`) in their environment. */
  carrying(entry: string, pids: readonly number[]): number[];
}

/** Empty when the process has just ended, or is another user's. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

export const procTable: ProcessTable = {
  list(only) {
    // Start times count from boot, so they identify a process only together with the boot's id.
    const boot = readProc('sys/kernel/random/boot_id').trim();
    const pids = only === undefined ? readdirSync('/proc').map(Number).filter(Boolean) : [only];
    return pids.flatMap((pid) => {
      const stat = readProc(`${pid}/stat`);
      // The command's name comes first, in brackets, and may itself hold brackets and spaces.
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      if (!stat || fields[0] === 'Z') return [];
      return [{ pid, parent: Number(fields[1]), group: Number(fields[2]), started: `${boot}/${fields[19]}` }];
    });
  },
  precedes: (started, other) =>
    dirname(started) === dirname(other) && Number(basename(started)) < Number(basename(other)),
  carrying: (entry, pids) => pids.filter((pid) => `\0${readProc(`${pid}/environ`)}`.includes(`\0${entry}\0`)),
};

/** Each process's columns, by pid. */
function ps(columns: string, ...flags: string[]): Map<number, string> {
  const output = execFileSync('/bin/ps', [...flags, '-A', '-ww', '-o', `pid=,${columns}`], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
    maxBuffer: 256 * 1024 * 1024,
  });
  return new Map([...output.matchAll(/^ *(\d+) +(.*)$/gm)].map(([, pid, rest]) => [Number(pid), rest ?? '']));
}

export const psTable: ProcessTable = {
  list: (only) =>
    [...ps('ppid=,pgid=,stat=,lstart=')].flatMap(([pid, columns]) => {
      const [parent, group, state, ...started] = columns.trim().split(/ +/);
      if (state?.startsWith('Z') || (only !== undefined && pid !== only)) return [];
      return [{ pid, parent: Number(parent), group: Number(group), started: started.join(' ') }];
    }),
  // These times follow the wall clock, which can be set back.
  precedes: () => false,
  carrying(entry, pids) {
    // ps appends the environment to the arguments. A process that only names the entry in those proves nothing.
    const commands = ps('command=');
    const withEnvironment = ps('command=', process.platform === 'darwin' ? '-E' : 'e');
    return pids.filter((pid) => {
      const command = commands.get(pid);
      const whole = withEnvironment.get(pid);
      return command && whole?.startsWith(command) && `${whole.slice(command.length)} `.includes(` ${entry} `);
    });
  },
};

export const systemTable: ProcessTable = process.platform === 'linux' ? procTable : psTable;
