// Shows runs as they go. A run belongs to a detached worker, so this only ever reads what the worker has written.

import { setTimeout as pause } from 'node:timers/promises';
import { codeOf } from '../../core/errors.ts';
import { literal } from '../../core/text/text.ts';
import { SECOND, toIso } from '../../core/time/instant.ts';
import { agentLockFile, isWorkerAlive } from '../../heartbeat/slots.ts';
import type { ResultOf } from '../../skills/registry.ts';
import type { RunView } from '../../skills/runs/view.ts';
import { isLocked } from '../../store/locks.ts';
import { lastRunOf } from '../../store/records/runs.ts';
import { readTask } from '../../store/records/tasks.ts';
import type { Session } from '../session.ts';
import { dim, type Lines, print, safeCopy, warn } from '../terminal.ts';
import { withoutRepeats } from '../views/long-quotations.ts';
import { heading, paragraph } from '../views/prose.ts';
import { costOf, entryLines, outcomeOf, runResult } from '../views/runs.ts';
import type { TaskDetails } from '../views/tasks.ts';

const POLL_MS = 200;

type RunName = Pick<RunView, 'id' | 'agent'>;

/** Prints each run's transcript once, however often it is asked. Under `--json` that is a line of JSON per entry. */
export class Follower {
  readonly #cli: Session;
  readonly #full: boolean;
  readonly #offsets = new Map<string, number | 'ended'>();
  readonly #damaged = new Set<string>();
  readonly #quotations = new Set<string>();
  #speaker: string | undefined;
  #lastText = '';

  constructor(cli: Session, full = false) {
    this.#cli = cli;
    this.#full = full;
  }

  async catchUp({ id, agent }: RunName): Promise<void> {
    for (let from = this.#offsets.get(id) ?? 0; from !== 'ended'; ) {
      const { run, entries, end, size, issues } = await this.#cli.aweek.runs.transcript({ id, agent, from });
      for (const { file, message } of issues) {
        if (!this.#damaged.has(file)) warn(message);
        this.#damaged.add(file);
      }
      const ended = run.outcome !== undefined && end === from;
      if (this.#cli.options.json) print(entries.map((entry) => literal(JSON.stringify({ runId: id, ...entry }))));
      else print(this.#lines(safeCopy({ run, entries, size }), ended));
      this.#offsets.set(id, ended ? 'ended' : end);
      if (end === from) return;
      from = end;
    }
  }

  #lines(
    { run, entries, size }: Pick<ResultOf<'runs', 'transcript'>, 'run' | 'entries' | 'size'>,
    ended: boolean,
  ): Lines {
    if (entries.length === 0 && !ended && this.#offsets.has(run.id)) return [];
    const title = this.#speaker !== run.id && [this.#speaker && '', heading(`${run.agent}: ${run.title}`, run.taskId)];
    this.#speaker = run.id;
    for (const entry of entries) if (entry.type === 'text') this.#lastText = entry.text;
    const summary = run.summary?.trim() === this.#lastText.trim() ? undefined : run.summary;
    return [
      title,
      entries.map((entry) => entryLines(entry, this.#full, this.#quotations)),
      ended && [
        size === 0 ? dim('No transcript is kept of this run.') : '',
        `${outcomeOf(run)}  ${dim(costOf(run))}`,
        paragraph(withoutRepeats(run.reason, this.#quotations)),
        runResult({ ...run, summary, check: undefined }),
      ],
    ];
  }
}

/** Whether the task is stored as running although nothing runs it, which only the next heartbeat will fix. */
export async function hasLostWorker(cli: Session, { task: { id, agent, status } }: TaskDetails): Promise<boolean> {
  if (status !== 'in-progress' || isLocked(agentLockFile(cli.project, agent))) return false;
  const { task } = await cli.aweek.tasks.show({ id, agent });
  if (task.status !== 'in-progress' || isLocked(agentLockFile(cli.project, agent))) return false;
  return !isWorkerAlive(lastRunOf(cli.project, readTask(cli.project, id, agent)));
}

/** A run that met an outage or a closed gate is not kept, and may be gone a moment after it was listed. */
function unlessDropped(error: unknown): void {
  if (codeOf(error) !== 'EUNKNOWN_RUN') throw error;
}

/** Polls the task and prints its runs until `keepWatching` says no. Returns the task as it was last read. */
export async function followTask(
  cli: Session,
  which: { id: string; agent?: string },
  follower: Follower | undefined,
  keepWatching: (shown: TaskDetails) => boolean | Promise<boolean>,
): Promise<TaskDetails> {
  for (let agent = which.agent; ; await pause(POLL_MS)) {
    const shown = await cli.aweek.tasks.show({ id: which.id, agent });
    agent = shown.task.agent;
    for (const run of shown.runs) await follower?.catchUp(run).catch(unlessDropped);
    if (!(await keepWatching(shown))) return shown;
  }
}

/** Prints the runs that are under way and those that begin, until the signal. */
export async function followTeam(
  cli: Session,
  agent: string | undefined,
  show: (run: RunView) => unknown,
  signal?: AbortSignal,
): Promise<void> {
  const over = new Set<string>();
  const began = toIso(Date.now() - process.uptime() * SECOND);
  for (let last = false; !last; ) {
    last = signal?.aborted ?? false;
    const { runs } = await cli.aweek.runs.list({ agent });
    for (const run of runs.reverse().filter(({ id, endedAt = began }) => endedAt >= began && !over.has(id))) {
      await Promise.resolve(show(run)).catch(unlessDropped);
      if (run.outcome) over.add(run.id);
    }
    if (!last) await pause(2 * POLL_MS, undefined, { signal }).catch(() => {});
  }
}
