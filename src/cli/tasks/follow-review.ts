// Stays with a job that was started by hand through its reviews and revisions, so that they need no heartbeat.
import type { ChildProcess } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';
import { AweekError } from '../../core/errors.ts';
import { isInReview } from '../../core/result/reviewer.ts';
import { launch } from '../../heartbeat/launch.ts';
import { LOG } from '../../store/log.ts';
import { Follower, hasLostWorker } from '../logs/follow.ts';
import type { Session } from '../session.ts';
import { type TaskDetails, whyLines } from '../views/tasks.ts';
import { showEnding } from './foreground.ts';

const POLL_MS = 200;
/** The job's worker goes on to the review by itself, and needs replacing only if it left while that was queued. */
const POLLS_PER_STOPPED_CHECK = 15;
const INTERRUPTED_EXIT = 130;

/** The review or the revision that is to come, or is under way. */
async function nextPart(cli: Session, shown: TaskDetails): Promise<TaskDetails | undefined> {
  const { opinion, status } = shown.task;
  if (opinion?.taskId && isInReview(shown.task))
    // If it is gone or cannot be read there is nothing to follow, and the job's own reason says why.
    return cli.aweek.tasks.show({ id: opinion.taskId, agent: opinion.reviewer }).catch(() => undefined);
  return status === 'pending' || status === 'in-progress' ? shown : undefined;
}

/** Says whether the part can go on without the owner, and gives it a worker once its turn has come. */
function keepGoing(cli: Session, jobId: string): (part: TaskDetails) => Promise<boolean> {
  let worker: ChildProcess | undefined;
  return async (part) => {
    if (await hasLostWorker(cli, part))
      throw new AweekError(
        'EWORKER',
        `The worker of ${part.task.id} has died.`,
        'Run `aweek heartbeat --wait` to resume it.',
      );
    if (worker?.exitCode) throw new AweekError('EWORKER', 'No worker could go on.', `See ${cli.project.path(LOG)}.`);
    const { waitsFor = 'turn' } = part.task;
    if (!['turn', 'slot'].includes(waitsFor)) return waitsFor === 'its-run';
    if (worker?.exitCode !== null || worker.signalCode)
      worker = launch('worker', [cli.project.dir, jobId], process.env);
    return true;
  };
}

/** Prints the runs of the job and of its reviews, apart from those in `seen`. */
function printerOf(cli: Session, seen: TaskDetails): () => Promise<void> {
  const follower = new Follower(cli);
  const over = new Set(seen.runs.map(({ id }) => id));
  return async () => {
    const { runs } = await cli.aweek.runs.list();
    for (const run of runs.reverse())
      if ((run.reviews?.id ?? run.taskId) === seen.task.id && !over.has(run.id)) await follower.catchUp(run);
  };
}

/** `first` is the job as it completed. Ctrl-C cancels the review or the revision that is under way. */
export async function followReview(cli: Session, first: TaskDetails): Promise<void> {
  let interrupted = false;
  process.once('SIGINT', () => {
    interrupted = true;
  });
  const which = { id: first.task.id, agent: first.task.agent };
  const [print, goesOn] = [cli.options.json ? undefined : printerOf(cli, first), keepGoing(cli, which.id)];
  await cli.progress('In review. Ctrl-C cancels.', async () => {
    for (let polls = 1; ; polls++) {
      const part = await nextPart(cli, await cli.aweek.tasks.show(which));
      const cancels = part && interrupted;
      if (cancels) await cli.aweek.tasks.cancel({ id: part.task.id, confirmed: true });
      await print?.();
      if (!part || cancels || (polls % POLLS_PER_STOPPED_CHECK === 0 && !(await goesOn(part)))) return;
      await pause(POLL_MS);
    }
  });
  const shown = await cli.aweek.tasks.show(which);
  if (shown.task.status === 'completed') return cli.show(shown, (result) => ['', whyLines(result)]);
  process.exitCode = interrupted ? INTERRUPTED_EXIT : 1;
  showEnding(cli, shown);
}
