// Why a result cannot be decided on, and what to do instead.
import { AweekError } from '../../core/errors.ts';
import { hasEnded, type Task } from '../../core/task/task.ts';

const refusal = (message: string, hint: string): AweekError => new AweekError('ETASK_STATE', message, hint);

export const lostChange = ({ id }: Task): AweekError =>
  refusal(`Git no longer has the change of ${id}.`, `Have it made again with \`aweek revise ${id} "Do it again."\`.`);

/** The task must have ended, and still be the one that holds its change. */
export function requireEnded(task: Task, verb: 'revise' | 'accept' | 'discard'): void {
  const { id, status, change } = task;
  if (change?.continuedBy)
    throw refusal(
      `The change of ${id} has been continued by a later run of its routine.`,
      `Use \`aweek show ${change.continuedBy}\`, and ${verb} that.`,
    );
  if (hasEnded(task)) return;
  const hint = status === 'blocked' ? `See what it needs with \`aweek why ${id}\`` : 'Wait until it has ended';
  throw refusal(
    `Task ${id} is ${status}, so it has no result to ${verb}.`,
    `${hint}, or cancel it with \`aweek cancel ${id}\`.`,
  );
}

export function requireAcceptable(task: Task, isFinished: boolean): void {
  const { id, status, ruling } = task;
  requireEnded(task, 'accept');
  if (ruling?.state === 'discarded')
    throw refusal(`The result of ${id} has been discarded.`, `Bring it back with \`aweek discard ${id} --undo\`.`);
  if (!isFinished)
    throw refusal(
      `Task ${id} ${status === 'failed' ? 'has' : 'is'} ${status}, so its work is not finished.`,
      `Run it again with \`aweek retry ${id}\`, or drop it with \`aweek discard ${id}\`.`,
    );
}
