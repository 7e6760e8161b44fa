// The fields that say what became of a task's result, for tests that make up a past.
import type { Change, Revision, Ruling } from '../../src/core/result/result.ts';
import { newTask, type Task } from '../../src/core/task/task.ts';

export const CHANGE: Change = { branch: 'aweek/writer/bump', head: 'a'.repeat(40), size: '1 file changed' };

/** Noon on that day of March 2027, whose first is the Monday of 2027-W09. Earlier days are 0, -1 and so on. */
export const march = (day: number): string => new Date(Date.UTC(2027, 2, day, 12)).toISOString();

export const accepted = (day: number, more: Partial<Ruling> = {}): { ruling: Ruling } => ({
  ruling: { state: 'accepted', at: march(day), through: 'aweek', ...more },
});

export const discarded = (day: number, note?: string): { ruling: Ruling } =>
  accepted(day, { state: 'discarded', note });

export const sentBack = (day: number, text: string, reviewer?: string): Revision => ({
  at: march(day),
  text,
  reviewer,
  runs: 1,
});

let made = 0;

/** A task that completed on that day, unless `fields` say otherwise. */
export function completedOn(day: number, fields: Partial<Task> = {}): Task {
  const at = march(day);
  return newTask({
    ...{ id: `task-${++made}`, agent: 'writer', week: '2027-W09', source: 'plan', title: 'Write', prompt: 'Write.' },
    ...{ author: 'owner', createdAt: at, runAt: at, endedAt: at, status: 'completed' },
    ...fields,
  });
}
