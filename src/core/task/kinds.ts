// The kinds of task, and all that sets them apart. A planning run or a review is claimed, capped and recorded like any.
import type { Access } from '../fields.ts';

export interface TaskKind {
  name: 'work' | 'planning' | 'review';
  /** The most access that it gets, whatever its agent has. */
  maxAccess: Access;
  /** Whether it acts on the project: with its agent's allowed commands, in a worktree if need be, and by delegating. */
  acts: boolean;
  /** Whether it is work that the owner asked for, which is counted, priced and announced. */
  isOwnersWork: boolean;
  /** Whether it must hand something in through one of aweek's tools, which then serves as its check. */
  handsIn: boolean;
}

const WORK: TaskKind = { name: 'work', maxAccess: 'shell', acts: true, isOwnersWork: true, handsIn: false };
const PLANNING: TaskKind = { name: 'planning', maxAccess: 'read', acts: false, isOwnersWork: false, handsIn: true };
const REVIEW: TaskKind = { ...PLANNING, name: 'review' };

/** Of a task, or of one of its runs. A planning task is stored with the week that it plans. */
export function kindOf({ plansWeek, reviews }: { plansWeek?: string; reviews?: object }): TaskKind {
  if (reviews) return REVIEW;
  return plansWeek ? PLANNING : WORK;
}
