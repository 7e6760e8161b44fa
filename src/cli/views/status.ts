import type { TaskView } from '../../skills/tasks/view.ts';
import { cyan, dim, green, type Paint, red, yellow } from '../terminal.ts';
import { plain } from './prose.ts';

/** A status is told by its mark and its word, never by colour alone. */
const LOOKS = {
  draft: ['◇', dim],
  pending: ['○', plain],
  running: ['▸', cyan],
  waiting: ['~', cyan],
  blocked: ['!', yellow],
  completed: ['✓', green],
  verified: ['★', green],
  unconfirmed: ['?', yellow],
  failed: ['✗', red],
  skipped: ['-', dim],
} satisfies Record<string, [string, Paint]>;

type Standing = Pick<TaskView, 'status' | 'draft' | 'verified' | 'unconfirmed'>;

export function lookOf({ status, draft, verified, unconfirmed }: Standing): {
  word: string;
  mark: string;
  paint: Paint;
} {
  const word = draft
    ? 'draft'
    : verified
      ? 'verified'
      : unconfirmed
        ? 'unconfirmed'
        : status === 'in-progress'
          ? 'running'
          : status;
  const [mark, paint] = LOOKS[word];
  return { word, mark, paint };
}

/** `★ verified` */
export function statusOf(task: Standing): string {
  const { word, mark, paint } = lookOf(task);
  return paint(`${mark} ${word}`);
}
