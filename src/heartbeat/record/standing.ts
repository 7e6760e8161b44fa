import { type Standing, standingOf } from '../../core/outcome/standing.ts';
import { NO_VERDICT } from '../../core/result/reviewer.ts';
import type { Task } from '../../core/task/task.ts';
import type { Files } from '../../store/files.ts';
import { runsSinceRetry } from '../../store/records/runs.ts';
import { missingPlan } from '../chores/planning.ts';

export function readStanding(files: Files, task: Task): Standing {
  const runs = runsSinceRetry(files, task);
  const owesVerdict = task.reviews && !runs.at(-1)?.judgement;
  return { ...standingOf(task, runs), missing: owesVerdict ? NO_VERDICT : missingPlan(files, task) };
}
