import type { TranscriptEntry } from '../../core/outcome/run.ts';
import { isOpen } from '../../core/task/task.ts';
import type { RunView } from '../../skills/runs/view.ts';
import type { Session } from '../session.ts';
import type { subjectOf } from '../subject.ts';
import { dim, print, safeCopy, warn } from '../terminal.ts';
import { explanation } from '../views/prose.ts';
import { taskLine } from '../views/tasks.ts';
import { Follower, followTask, followTeam } from './follow.ts';

async function withEntries(cli: Session, run: RunView): Promise<RunView & { entries: TranscriptEntry[] }> {
  const entries: TranscriptEntry[] = [];
  for (let from = 0; ; ) {
    const window = await cli.aweek.runs.transcript({ id: run.id, agent: run.agent, from });
    if (window.end === from) return { ...window.run, entries };
    entries.push(...window.entries);
    from = window.end;
  }
}

/** Streams the runs of one agent, or of the team, until Ctrl-C. */
export async function followRuns(cli: Session, agent: string | undefined, full?: boolean): Promise<void> {
  const follower = new Follower(cli, full);
  await cli.aweek.runs.list({ agent, limit: 1 }); // Refuses an unknown agent before the line below.
  if (cli.interactive) print(dim('Runs show here as they go. Ctrl-C leaves them running.'));
  await followTeam(cli, agent, (run) => follower.catchUp(run));
}

/** Prints one run, or every run of a task. */
export async function showTranscripts(
  cli: Session,
  subject: ReturnType<typeof subjectOf>,
  { follow, full }: { follow?: boolean; full?: boolean },
): Promise<void> {
  const follower = new Follower(cli, full);
  const one =
    subject.kind === 'run' ? (await cli.aweek.runs.transcript({ id: subject.name, before: 0 })).run : undefined;
  const shown = await cli.aweek.tasks.show({ id: one?.taskId ?? subject.name }).catch((error: unknown) => {
    // A run's record outlives a task that was removed from its plan.
    if (!one) throw error;
  });
  const runs = one ? [one] : (shown?.runs ?? []);
  if (shown && follow && !one?.outcome) {
    if (shown.task.status === 'pending') warn(shown.why.reason);
    await followTask(cli, shown.task, follower, ({ task }) => isOpen(task));
  } else if (cli.options.json && !follow) {
    cli.show({ runs: await Promise.all(runs.map((run) => withEntries(cli, run))) }, () => []);
  } else {
    for (const run of runs) await follower.catchUp(run);
    const { task, why } = safeCopy(shown ?? { task: undefined, why: {} });
    if (task && runs.length === 0) print([taskLine(task), 'It has had no run.', explanation(why)]);
  }
}
