import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { RunView } from '../api-types.ts';
import { useTask } from '../data/queries.ts';
import { TaskReason } from '../task/reason.tsx';
import { Choices } from '../task/why.tsx';
import { Glyph, runLook, TONES } from '../ui/status.tsx';

/** Why a run did not complete, with the command that fits its task as that stands now. */
export function RunEnding({ run }: { run: RunView }): ReactNode {
  const { task, why, approval, runs } = useTask({ id: run.taskId, agent: run.agent }).data ?? {};
  const look = runLook(run);
  const latest = runs?.at(-1);
  const isStuck = task && ['failed', 'blocked', 'skipped'].includes(task.status) && !task.ruling;
  return (
    <section
      aria-label="Outcome"
      className={clsx('flex gap-3 rounded-xl border border-current/20 bg-current/5 px-4 py-3', TONES[look.tone])}
    >
      <Glyph look={look} size={16} className="mt-0.5" />
      <div className="flex min-w-0 flex-1 flex-col gap-2 text-soft">
        <h2 className="font-semibold text-ink">{look.label}</h2>
        <TaskReason cause={run.cause}>{run.reason ?? ''}</TaskReason>
        {isStuck && <Choices approval={approval} commands={[why?.mend]} />}
        {latest && latest.id !== run.id && (
          <Link to={`/agents/${latest.agent}/runs/${latest.id}`} className="link w-fit">
            The latest attempt: {runLook(latest).label}
          </Link>
        )}
      </div>
    </section>
  );
}
