import { type Static, Type } from '@sinclair/typebox';
import { Flight } from '../budget/reservations.ts';
import { Usage } from '../budget/usage.ts';
import { Access, Id, Instant, OneOf, RunnerName, Slug } from '../fields.ts';
import { Cause, Task } from '../task/task.ts';
import { compact } from '../time/instant.ts';

/** Usage with the time at which it was spent. */
export const Charge = Type.Object({ at: Instant, ...Usage.properties });
export type Charge = Static<typeof Charge>;

/** A call that did not run, kept whole for the owner to decide on. */
export const RefusedCall = Type.Object({
  /** Its fingerprint: a hash of all that tells what it does, taken before any secret is masked. */
  id: Type.String(),
  /** Absent if the CLI threw the arguments away. */
  input: Type.Optional(Type.Unknown()),
  /** Where a command starts, relative to the run's folder. */
  cwd: Type.Optional(Type.String()),
  /** What an `ask` matched in it, as a pattern would name that. */
  asked: Type.Optional(Type.Array(Type.String())),
  /** It is beyond its agent's access, whatever `ask` says. */
  needsGrant: Type.Optional(Type.Boolean()),
  /** It is a command that would have to leave the sandbox. */
  outside: Type.Optional(Type.Boolean()),
});
export type RefusedCall = Static<typeof RefusedCall>;

export const Denial = Type.Object({
  action: OneOf(['command', 'write', 'read', 'network', 'other']),
  tool: Type.String(),
  /** The command, path, host or tool that was refused. */
  target: Type.String(),
  /** True when no level and no pattern would have allowed it. */
  final: Type.Optional(Type.Boolean()),
  /** True when it waits for the owner's yes, which stops its task. */
  parked: Type.Optional(Type.Boolean()),
  call: Type.Optional(RefusedCall),
});
export type Denial = Static<typeof Denial>;

/** Denials with the same key are one, made again. */
export function keyOfDenial({ target, parked, call }: Denial): string {
  return JSON.stringify([target, parked, call?.id]);
}

export const Report = Type.Object({ outcome: OneOf(['done', 'blocked', 'failed']), summary: Type.String() });
export type Report = Static<typeof Report>;

/** A reviewer's verdict on the result that its task judges. */
export const Judgement = Type.Object({ verdict: OneOf(['approve', 'revise']), notes: Type.Optional(Type.String()) });
export type Judgement = Static<typeof Judgement>;

/** A longer answer is also saved whole, as a deliverable. */
export const MAX_SUMMARY = 4000;

/** One attempt at a task. It is written when the task is claimed and again as the run goes. */
export const Run = Type.Object({
  id: Id,
  agent: Slug,
  taskId: Id,
  title: Type.String(),
  source: Task.properties.source,
  routineId: Type.Optional(Id),
  plansWeek: Task.properties.plansWeek,
  reviews: Task.properties.reviews,
  runner: RunnerName,
  /** Set if it ran on a fallback, because its own runner or model was out. */
  fallback: Type.Optional(
    Type.Object({ runner: RunnerName, model: Type.Optional(Type.String()), billing: Type.String() }),
  ),
  /** Absent if it ran at home. `ceiling` is that machine's highest access level, if it is below `shell`. */
  machine: Type.Optional(Slug),
  ceiling: Type.Optional(Access),
  access: Access,
  /** The highest level that the chain which delegated the task allowed. */
  accessLimit: Type.Optional(Access),
  startedAt: Instant,
  spend: Type.Array(Charge),

  /** Absent while it runs. `interrupted` left the task resumable without spending an attempt. */
  outcome: Type.Optional(OneOf(['completed', 'failed', 'blocked', 'waiting', 'skipped', 'interrupted'])),
  unconfirmed: Task.properties.unconfirmed,
  endedAt: Type.Optional(Instant),
  cause: Type.Optional(Cause),
  reason: Type.Optional(Type.String()),
  summary: Type.Optional(Type.String()),
  /** What it made or changed, relative to the project. */
  files: Type.Optional(Type.Array(Type.String())),
  /** The one among them in which aweek saved the agent's answer. */
  savedAnswer: Type.Optional(Type.String()),
  denials: Type.Optional(Type.Array(Denial)),
  report: Type.Optional(Report),
  judgement: Type.Optional(Judgement),
  check: Type.Optional(Type.Object({ passed: Type.Boolean(), output: Type.String() })),
  worktree: Type.Optional(
    Type.Object({ branch: Type.String(), diffStat: Type.String(), keptAt: Type.Optional(Type.String()) }),
  ),
  /** The ids of the tasks that it delegated. */
  delegated: Type.Optional(Type.Array(Id)),
  /** The keys that a watcher handed to this run. */
  watchKeys: Type.Optional(Type.Array(Type.String())),

  process: Type.Optional(Type.Object({ pid: Type.Integer(), started: Type.String() })),
  /** While it runs: the worker that claimed it, and the id of the project that it works for. A copy of the project has another. */
  worker: Type.Optional(Type.Object({ pid: Type.Integer(), started: Type.String(), project: Type.String() })),
  /** `spend` with an estimate for the steps in progress. It is charged if the worker dies before they end. */
  spendIfCut: Type.Optional(Type.Array(Charge)),
  /** Its steps in flight, for other workers to leave room for. Kept only under a team limit. */
  inFlight: Type.Optional(Flight),
  /** Set by another process to have the worker end the run: for good, or to be resumed later. */
  stopRequest: Type.Optional(OneOf(['cancel', 'shutdown'])),
});
export type Run = Static<typeof Run>;

/** One agent's runs that began on one UTC day, oldest first. A day that needs more files says in the first how many. */
export const RunsFile = Type.Object({
  runs: Type.Array(Run),
  parts: Type.Optional(Type.Integer({ minimum: 1, maximum: 10_000 })),
});

/** `run-20261225T090300-1a2b3c4d`. The id tells which day's file holds the record. */
export function runId(startedAt: number, random: string): string {
  return `run-${compact(startedAt)}-${random}`;
}

export function dayOfRun(id: string): string | undefined {
  return /^run-(\d{4})(\d\d)(\d\d)T\d{6}-\w+$/.exec(id)?.slice(1).join('-');
}

/** One line of a transcript. */
export type TranscriptEntry = { at: string; subagent?: boolean } & (
  | { type: 'prompt' | 'text' | 'note'; text: string }
  | { type: 'tool-call'; id: string; tool: string; input: unknown }
  | { type: 'tool-result'; id: string; output: string; isError: boolean }
  | ({ type: 'denial' } & Denial)
);
