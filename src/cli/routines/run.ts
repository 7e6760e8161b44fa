// Shows a round that was started by hand, one stage after another, so that it needs no heartbeat.
import { launch } from '../../heartbeat/launch.ts';
import type { TaskView } from '../../skills/tasks/view.ts';
import type { Session } from '../session.ts';
import { followReview } from '../tasks/follow-review.ts';
import { runInForeground, showEnding } from '../tasks/foreground.ts';
import { print, safeCopy, warn } from '../terminal.ts';

const INTERRUPTED_EXIT = 130;

export async function runRound(cli: Session, id: string, alone: boolean | undefined): Promise<void> {
  const round = await cli.aweek.routines.run({ id, alone });
  for (const { title, reason } of safeCopy(round.leftOut)) warn(`"${title}" is left out. ${reason}`);
  // With --json the whole round is one document, so no stage prints its own.
  const stages: Session = cli.options.json ? Object.assign(Object.create(cli), { show() {} }) : cli;
  for (const task of [round.task, ...round.stages]) {
    if (process.exitCode === INTERRUPTED_EXIT) break;
    const isFirst = task === round.task;
    if (!isFirst && !cli.options.json) print(['']);
    const shown = await runInForeground(stages, task.agent, async () => {
      if (!isFirst) launch('worker', [cli.project.dir, task.id], process.env);
      return { task };
    });
    if (shown.task.opinion) await followReview(stages, shown);
    else showEnding(stages, shown, task === (round.stages.at(-1) ?? round.task));
  }
  const asItIs = async ({ id, agent }: TaskView): Promise<TaskView> => (await cli.aweek.tasks.show({ id, agent })).task;
  cli.show({ ...round, task: await asItIs(round.task), stages: await Promise.all(round.stages.map(asItIs)) }, () => []);
}
