import { type Static, Type } from '@sinclair/typebox';
import { Instant, OneOf, RunnerName } from '../fields.ts';

export const OutageCause = OneOf([
  'logged-out',
  'no-credit',
  'usage-limit',
  'offline',
  'not-installed',
  'unsupported',
  'refused',
  /** A worker that seemed to be online did not take its run. */
  'not-taken',
]);
export type OutageCause = Static<typeof OutageCause>;

/** A run that hit the outage or the refusal. */
const Witness = Type.Object({
  agent: Type.String(),
  taskId: Type.String(),
  routineId: Type.Optional(Type.String()),
  model: Type.Optional(Type.String()),
});
export type Witness = Static<typeof Witness>;

export const Outage = Type.Object({
  cause: OutageCause,
  message: Type.String(),
  /** The cause in a sentence, and the command that fixes it. Both depend on the runner. */
  reason: Type.Optional(Type.String()),
  mend: Type.Optional(Type.String()),
  since: Instant,
  resetsAt: Type.Optional(Instant),
  /** Set by a tick: one run may try whether the outage has passed. */
  mayProbe: Type.Boolean(),
  /** Who has tried, oldest first. Tries take turns, since one agent or task may fail for a reason of its own. */
  probes: Type.Optional(Type.Array(Witness)),
});
export type Outage = Static<typeof Outage>;

/** How much of a subscription's window is used, from 0 to 1. */
export const QuotaWindow = Type.Object({ name: Type.String(), utilization: Type.Number(), resetsAt: Instant });
export type QuotaWindow = Static<typeof QuotaWindow>;

/** The provider's last refusal of a whole request, and the tasks that got it. */
const Refusal = Type.Object({
  message: Type.String(),
  witnesses: Type.Array(Witness),
  /** It was taken for an outage, and the model has answered since. */
  disproved: Type.Optional(Type.Boolean()),
});

/** What is known about one runner on one provider and credential. */
export const Account = Type.Object({
  key: Type.String(),
  runner: RunnerName,
  /** Absent at home. */
  machine: Type.Optional(Type.String()),
  outage: Type.Optional(Outage),
  refusal: Type.Optional(Refusal),
  quota: Type.Optional(Type.Array(QuotaWindow)),
});
export type Account = Static<typeof Account>;

/** The key for one model on an account, which can have an outage while the other models work. */
export function modelKey({ account, model }: { account: string; model?: string }): string {
  return `${account}#${model ?? 'default'}`;
}

/** A routine's occurrences send the same prompt, so they count as one task. */
export function workOf({ taskId, routineId }: { taskId: string; routineId?: string }): string {
  return routineId ?? taskId;
}

/** One that is labelled as such, or any long word with a digit in it. */
const REQUEST_ID = /\b(request|trace|correlation)[ _-]?id\W+[\w-]+|\breq[_-]\w+|\b(?=[\w-]*\d)[\w-]{16,}/gi;

/** Whether two refusals say the same, apart from their request ids. */
export function sameWording(one: string, other: string): boolean {
  const plain = (message: string): string => message.replace(REQUEST_ID, '');
  return plain(one) === plain(other);
}

/** `5 hours 72%` */
export function describeWindow({ name, utilization }: QuotaWindow): string {
  const length = name.replace('five_hour', '5 hours').replace('seven_day', '7 days').replaceAll('_', ' ');
  return `${length} ${Math.round(utilization * 100)}%`;
}
