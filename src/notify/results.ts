import type { Run } from '../core/run.ts';
import type { Task } from '../core/task.ts';
import type { Environment } from '../runners/runner.ts';
import type { Transaction } from '../store/files.ts';

/** Called in the transaction that completes a task. A result goes to the outbox only: it asks nothing of the owner. */
export function announceResult(_tx: Transaction, _env: Environment, _task: Task, _run: Run, _now: number): void {}
