import type { Run } from '../core/run.ts';
import type { Task } from '../core/task.ts';
import type { Transaction } from '../store/files.ts';
import type { Job } from './job.ts';

/** What the agent remembers that bears on this task, as a section of its prompt. */
export async function notesFor(_job: Job): Promise<string> {
  return '';
}

/** Called in the transaction that stores a run's outcome. */
export function rememberRun(_tx: Transaction, _task: Task, _run: Run, _now: number): void {}
