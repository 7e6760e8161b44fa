// Which results the owner has chosen to be sent, in `slackResults` and `notifyResults`.
import type { Task } from '../core/task/task.ts';

/** Any other entry is an agent's slug or a routine's id. */
export const CHOICES = ['all', 'changes', 'none'];

export function isChosen(choice: readonly string[], { agent, routineId, change }: Task): boolean {
  const names = ['all', agent, routineId?.toLowerCase(), change && 'changes'];
  return choice.some((entry) => names.includes(entry.toLowerCase()));
}
