import type { Forecast } from '../budget/forecast.ts';
import type { Task } from './task.ts';

/** Why a week must wait for the owner although its agent may approve its own drafts, if it must. */
export function whyOwnerMustApprove(
  drafts: readonly Task[],
  submitted: readonly Task[],
  { fits }: Forecast,
): string | undefined {
  if (drafts.some(({ gate, verify }) => gate || verify?.command)) return 'it holds commands';
  if (drafts.length > submitted.length) return 'the week holds other drafts too';
  if (fits === undefined) return 'there is no forecast to show that it fits the budget';
  return fits ? undefined : 'it may not fit the budget';
}
