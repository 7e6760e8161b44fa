// Finding and ending the processes of one run. Nothing is signalled unless it is provably the run's.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessIdentity } from './process-table.ts';
import { type LiveProcess, type ProcessTable, systemTable } from './process-table.ts';

/** Set in every process of a run, to the run's mark. */
export const MARK_VARIABLE = 'AWEEK_PROCESS_MARK';

const GRACE_MS = 2000;
/** A process stuck in the kernel, as on a dead network disk, dies only when that call returns. */
const GIVE_UP_MS = 15_000;

export interface Ownership {
  mark: string;
  /** The first process of the run that may still be alive. */
  root?: ProcessIdentity;
  /** The process groups that held some of the run's processes a moment ago. */
  groups?: readonly number[];
}

/** Undefined when no such process is alive. */
export function identify(pid: number): ProcessIdentity | undefined {
  const [found] = systemTable.list(pid);
  return found && { pid, started: found.started };
}

/** The processes that carry the mark, the root, and whatever descends from either. */
export class ProcessFamily {
  readonly #mark: string;
  readonly #table: ProcessTable;
  readonly #since: string;
  /** Remembered between surveys, because an orphan that cleared its environment shows no other tie to the run. */
  #known: ProcessIdentity[];
  /** A group is the run's for as long as it has members. That finds an orphan whose environment cannot be read. */
  #groups: Set<number>;

  constructor({ mark, root, groups }: Ownership, table: ProcessTable = systemTable) {
    this.#mark = mark;
    this.#table = table;
    this.#since = root?.started ?? '';
    this.#known = root ? [root] : [];
    this.#groups = new Set(groups);
  }

  /** Only for the group of a child that exited this instant, whose id cannot have been given out again yet. */
  adoptGroup(group: number): void {
    this.#groups.add(group);
  }

  get groups(): number[] {
    return [...this.#groups];
  }

  /** A `quick` survey reads no environments. */
  survey(quick = false): LiveProcess[] {
    const all = this.#table.list();
    const others = all.filter(({ pid }) => pid !== process.pid);
    // Reading environments is the slow half of a survey, and nothing older than the root can be its offspring.
    const pids = others.filter(({ started }) => !this.#table.precedes(started, this.#since)).map(({ pid }) => pid);
    const owned = new Set(quick ? [] : this.#table.carrying(`${MARK_VARIABLE}=${this.#mark}`, pids));
    for (const { pid, started, group } of others) {
      const seenBefore = this.#known.some((known) => known.pid === pid && known.started === started);
      if (seenBefore || this.#groups.has(group)) owned.add(pid);
    }
    // A Set visits what is added while it is iterated, so this reaches every generation.
    for (const owner of owned) {
      for (const { pid, parent, group } of others) if (parent === owner || group === owner) owned.add(pid);
    }
    const family = others.filter(({ pid }) => owned.has(pid));
    this.#known = family;
    // A group belongs to the run only if one of its processes leads it. A marked process may be in an unrelated group.
    const ours = family.filter(({ pid, group }) => pid === group || this.#groups.has(group));
    this.#groups = new Set(ours.map(({ group }) => group));
    return family;
  }

  /** SIGTERM, a grace period, then SIGKILL until none is left. */
  async end(): Promise<void> {
    const began = performance.now();
    const asked = new Set<number>();
    for (let pause = 5; performance.now() - began < GIVE_UP_MS; pause = Math.min(pause * 2, 100)) {
      const force = performance.now() - began > GRACE_MS;
      const alive = this.survey().filter(({ pid }) => send(pid, force ? 'SIGKILL' : asked.has(pid) ? 0 : 'SIGTERM'));
      if (alive.length === 0) return;
      for (const { pid } of alive) asked.add(pid);
      await sleep(pause);
    }
  }
}

/** False when the process belongs to another user, so that waiting for it is pointless. */
function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Resolves once nothing of the run is alive: at once, if nothing was. It never signals the calling process. */
export function endProcesses(ownership: Ownership): Promise<void> {
  return new ProcessFamily(ownership).end();
}
