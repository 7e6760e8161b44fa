import type { ChildProcess } from 'node:child_process';
import { AweekError } from '../../core/errors.ts';
import { hasEnded } from '../../core/task/task.ts';
import { launch } from '../../heartbeat/launch.ts';
import { refreshMachines } from '../../heartbeat/machines.ts';
import { LOG } from '../../store/log.ts';
import { Follower, followTask, hasLostWorker } from '../logs/follow.ts';
import type { Session } from '../session.ts';
import { warn } from '../terminal.ts';
import { withoutRepeats } from '../views/long-quotations.ts';
import { nextStep, paragraph } from '../views/prose.ts';
import { type TaskDetails, taskLine, whyLines } from '../views/tasks.ts';

const INTERRUPTED_EXIT = 130;

/** Waits that end as soon as another run does. */
const BRIEF_WAITS: readonly string[] = ['its-run', 'turn', 'slot', 'probe'];

const RELAUNCH_MS = 3000;

/** Says whether to keep watching. A job that had to queue has lost its worker, and gets another when its turn comes. */
function supervise(cli: Session): (shown: TaskDetails) => Promise<boolean> {
  let [launchedAt, told] = [Date.now(), false];
  let worker: ChildProcess | undefined;
  return async (shown) => {
    const { id, status, waitsFor } = shown.task;
    if (await hasLostWorker(cli, shown))
      throw new AweekError('EWORKER', `The worker of ${id} has died.`, 'Run `aweek heartbeat --wait` to resume it.');
    if (status !== 'pending') return status === 'in-progress';
    if (waitsFor && !BRIEF_WAITS.includes(waitsFor)) return false;
    if (Date.now() - launchedAt < RELAUNCH_MS) return true;
    if (waitsFor && !told) warn(shown.why.reason);
    if (worker?.exitCode)
      throw new AweekError('EWORKER', `No worker could start ${id}.`, `The cause is in ${cli.project.path(LOG)}.`);
    if (worker?.exitCode !== null || worker.signalCode) worker = launch('worker', [cli.project.dir, id], process.env);
    [launchedAt, told] = [Date.now(), true];
    return true;
  };
}

/** Starts a job and shows it for as long as it can continue without the owner. Ctrl-C cancels it. Sets the exit code. */
export async function runInForeground(
  cli: Session,
  agent: string,
  start: () => Promise<{ task: { id: string } }>,
): Promise<TaskDetails> {
  let interrupted = false;
  process.once('SIGINT', () => {
    interrupted = true;
  });
  await refreshMachines(cli.project, process.env);
  const { id } = (await start()).task;
  const follower = cli.options.json ? undefined : new Follower(cli);
  const keepWatching = supervise(cli);
  let shown = await cli.progress('Working. Ctrl-C cancels.', () =>
    followTask(cli, { id, agent }, follower, (polled) => !interrupted && keepWatching(polled)),
  );
  if (interrupted && !hasEnded(shown.task)) {
    await cli.progress('Cancelling', () => cli.aweek.tasks.cancel({ id, agent, confirmed: true }));
    shown = await followTask(cli, { id, agent }, follower, () => false);
  }
  if (shown.task.status !== 'completed') process.exitCode = interrupted ? INTERRUPTED_EXIT : 1;
  return shown;
}

/** What is left to say after the last run's own lines. `isLast` is false for a stage that others follow. */
export function showEnding(cli: Session, shown: TaskDetails, isLast = true): void {
  cli.show(shown, (result) => {
    const { task, runs, why } = result;
    if (task.status === 'completed') return isLast ? nextStep(`aweek show ${task.id}`) : [];
    if (task.status !== 'pending' && task.reason === runs.at(-1)?.reason)
      return whyLines({ ...result, why: { ...why, reason: '' } });
    const printed = new Set<string>();
    for (const run of runs) withoutRepeats(run.reason, printed);
    return [
      runs.length > 0 && '',
      taskLine(task),
      whyLines({ ...result, why: { ...why, reason: withoutRepeats(why.reason, printed) } }),
      task.status === 'pending' && [
        paragraph(`${task.agent} still has the job queued. To cancel it:`),
        nextStep(`aweek cancel ${task.id}`),
      ],
    ];
  });
}
