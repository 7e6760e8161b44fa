import type { Run } from '../core/run.ts';
import type { Task } from '../core/task.ts';
import type { Transaction } from '../store/files.ts';

/** Called in the transaction that stores the outcome of a routine's occurrence. */
export function recordRoutineOutcome(_tx: Transaction, _task: Task, _run: Run, _now: number): void {}
