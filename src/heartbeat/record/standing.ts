import { type Standing, standingOf } from '../../core/outcome/standing.ts';
import type { Task } from '../../core/task/task.ts';
import type { Files } from '../../store/files.ts';
import { runsSinceRetry } from '../../store/records/runs.ts';
import { missingPlan } from '../chores/planning.ts';

export function readStanding(files: Files, task: Task): Standing {
  return { ...standingOf(task, runsSinceRetry(files, task)), missing: missingPlan(files, task) };
}
