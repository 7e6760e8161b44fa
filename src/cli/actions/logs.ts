import type { TranscriptEntry } from '../../core/outcome/run.ts';
import { isOpen } from '../../core/task/task.ts';
import type { RunView } from '../../skills/runs/view.ts';
import type { Session } from '../session.ts';
import { dim, print, safeCopy, warn, yellow } from '../terminal.ts';
import { parseRuns } from '../typed.ts';
import { explanation, heading, issueLines, nextStep } from '../views/prose.ts';
import { runTable } from '../views/runs.ts';
import { taskLine } from '../views/tasks.ts';
import { Follower, followTask, followTeam } from './follow.ts';
import { subjectOf } from './subject.ts';
import { given, givenWeek } from './work.ts';

interface LogOptions {
  follow?: boolean;
  full?: boolean;
  week?: string;
  limit?: string;
}

async function list(cli: Session, agent: string | undefined, { week, limit = '20' }: LogOptions): Promise<void> {
  const which = { agent, week: givenWeek(cli, { week }), limit: parseRuns(limit) };
  cli.show(await cli.aweek.runs.list(which), ({ runs, timeZone, issues }) => [
    runs[0]
      ? [runTable(runs, timeZone), '', nextStep(`aweek logs ${runs[0].taskId}`)]
      : `No runs${agent ? ` of ${agent}` : ''} ${which.week ? `in ${which.week}` : 'yet'}.`,
    issueLines(issues),
  ]);
}

async function withEntries(cli: Session, run: RunView): Promise<RunView & { entries: TranscriptEntry[] }> {
  const entries: TranscriptEntry[] = [];
  for (let from = 0; ; ) {
    const window = await cli.aweek.runs.transcript({ id: run.id, agent: run.agent, from });
    if (window.end === from) return { ...window.run, entries };
    entries.push(...window.entries);
    from = window.end;
  }
}

export async function logs(cli: Session, typed: string | undefined, options: LogOptions): Promise<void> {
  const subject = given(typed, (word) => subjectOf(cli, word));
  const follower = new Follower(cli, options.full);
  if (!subject || subject.kind === 'agent') {
    if (!options.follow) return list(cli, subject?.name, options);
    await cli.aweek.runs.list({ agent: subject?.name, limit: 1 }); // Refuses an unknown agent before the line below.
    if (cli.interactive) print(dim('Runs show here as they go. Ctrl-C leaves them running.'));
    return followTeam(cli, subject?.name, (run) => follower.catchUp(run));
  }

  const one =
    subject.kind === 'run' ? (await cli.aweek.runs.transcript({ id: subject.name, before: 0 })).run : undefined;
  const shown = await cli.aweek.tasks.show({ id: one?.taskId ?? subject.name }).catch((error: unknown) => {
    // A run's record outlives a task that was removed from its plan.
    if (!one) throw error;
  });
  const runs = one ? [one] : (shown?.runs ?? []);
  if (shown && options.follow && !one?.outcome) {
    if (shown.task.status === 'pending') warn(shown.why.reason);
    await followTask(cli, shown.task, follower, ({ task }) => isOpen(task));
  } else if (cli.options.json && !options.follow) {
    cli.show({ runs: await Promise.all(runs.map((run) => withEntries(cli, run))) }, () => []);
  } else {
    for (const run of runs) await follower.catchUp(run);
    const { task, why } = safeCopy(shown ?? { task: undefined, why: {} });
    if (task && runs.length === 0) print([taskLine(task), 'It has had no run.', explanation(why)]);
  }
}

export async function worktrees(cli: Session): Promise<void> {
  cli.show(await cli.aweek.runs.worktrees(), ({ worktrees: trees }) =>
    trees.length === 0
      ? 'No run has left a worktree.'
      : trees.map(({ branch, path, uncommitted }) => [
          heading(branch),
          `  ${path}`,
          `  ${uncommitted ? yellow('It holds uncommitted work, so aweek keeps it.') : dim('It is clean, and goes once its task has ended.')}`,
        ]),
  );
}
