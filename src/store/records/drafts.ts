import { isDraft, type Task, Work } from '../../core/task/task.ts';
import { digest } from '../../files/ids.ts';
import type { Files } from '../files.ts';
import { readWeek, tasksOfOpenWeeks } from './tasks.ts';

/** The agent's unapproved tasks, of one week or of all. */
export function draftsOf(files: Files, slug: string, week?: string): Task[] {
  return (week ? readWeek(files, slug, week).tasks : tasksOfOpenWeeks(files, slug)).filter(isDraft);
}

const ADDED_FIELDS = ['reviewer', 'model'];

/** Changes whenever a draft is added, removed or edited. */
export function revisionOf(drafts: readonly Task[]): string {
  const fields = ['id', 'week', 'runAt', 'after', ...Object.keys(Work.properties)] as (keyof Task)[];
  // Proposals store this digest, so a field that has been added since counts only where it is set.
  const counts = (task: Task, field: keyof Task): boolean => !ADDED_FIELDS.includes(field) || task[field] !== undefined;
  const valuesOf = (task: Task): unknown[] => fields.filter((field) => counts(task, field)).map((field) => task[field]);
  return digest(JSON.stringify(drafts.map(valuesOf)));
}
