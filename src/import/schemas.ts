// The records of aweek 0.2, as far as the import reads them. Other fields are passed over.
import { type Static, type TOptional, type TSchema, type TUnsafe, Type } from '@sinclair/typebox';
import { TokenLimit } from '../core/agent.ts';
import { Count, Id, Instant, OneOf, Priority } from '../core/fields.ts';

/** Left out, or null. */
function Maybe<Schema extends TSchema>(schema: Schema): TOptional<TUnsafe<Static<Schema> | null>> {
  const nullable = { ...schema, type: [schema.type, 'null'], ...(schema.enum && { enum: [...schema.enum, null] }) };
  return Type.Optional(Type.Unsafe<Static<Schema> | null>(nullable));
}
/** A time that a person or a model chose may carry an offset. */
const Time: typeof Instant = {
  ...Instant,
  pattern: Instant.pattern?.replace('Z$', '(Z|[+-]([01]\\d|2[0-3]):?[0-5]\\d)$'),
};
const Words = Maybe(Type.String());
const Flag = Maybe(Type.Boolean());
const Numbers = Type.Optional(Type.Union([Type.Integer(), Type.Array(Type.Integer()), Type.Null()]));

export const OldConfig = Type.Record(Type.String(), Type.Unknown());

const Aim = Type.Union([Type.String(), Type.Object({ description: Words, title: Words, status: Words })]);
export type OldAim = Static<typeof Aim>;
export const OldMonth = Type.Object({ month: Words, summary: Words, objectives: Maybe(Type.Array(Aim)) });

export const OldMessage = Type.Object({
  id: Id,
  from: Words,
  type: Words,
  taskDescription: Type.String(),
  priority: Maybe(Priority),
  createdAt: Instant,
  status: OneOf(['pending', 'accepted', 'completed', 'rejected']),
  context: Words,
  completedAt: Maybe(Instant),
  result: Words,
  rejectionReason: Words,
});

export const OldAgent = Type.Object({
  createdAt: Maybe(Instant),
  weeklyTokenBudget: Maybe(TokenLimit),
  runner: Words,
  budget: Maybe(Type.Object({ weeklyTokenLimit: Maybe(TokenLimit), paused: Flag, pausedReason: Words })),
  goals: Maybe(Type.Array(Aim)),
  monthlyPlans: Maybe(Type.Array(OldMonth)),
  inbox: Maybe(Type.Array(OldMessage)),
});

const OldWork = Type.Object({ title: Words, prompt: Words, objectiveId: Words, priority: Maybe(Priority) });
export type OldWork = Static<typeof OldWork>;

const OldTask = Type.Object({
  id: Id,
  ...OldWork.properties,
  status: OneOf(['pending', 'in-progress', 'completed', 'failed', 'delegated', 'skipped']),
  runAt: Maybe(Time),
  completedAt: Maybe(Instant),
  delegatedTo: Words,
  outcomeAchieved: Flag,
  warnings: Maybe(Type.Array(Type.String())),
});
export type OldTask = Static<typeof OldTask>;

export const OldWeek = Type.Object({ tasks: Type.Array(OldTask), approved: Flag, createdAt: Maybe(Instant) });

export const OldUsage = Type.Object({
  timestamp: Instant,
  taskId: Type.String(),
  inputTokens: Count,
  outputTokens: Count,
  sessionId: Words,
  costUsd: Maybe(Type.Number({ minimum: 0 })),
  model: Words,
});
export type OldUsage = Static<typeof OldUsage>;

export const OldActivity = Type.Object({
  timestamp: Instant,
  status: Type.String(),
  title: Words,
  taskId: Words,
  metadata: Maybe(
    Type.Object({
      task: Maybe(Type.Object({ week: Words })),
      execution: Maybe(
        Type.Object({
          startedAt: Maybe(Instant),
          completedAt: Maybe(Instant),
          exitCode: Maybe(Type.Integer()),
          timedOut: Flag,
          executionLogPath: Words,
        }),
      ),
      result: Maybe(Type.Object({ stdout: Words, stderr: Words })),
      error: Maybe(Type.Object({ message: Words })),
      reason: Words,
      review: Type.Optional(Type.Unknown()),
    }),
  ),
});
export type OldActivity = Static<typeof OldActivity>;

export const OldRoutine = Type.Object({
  id: Id,
  template: OldWork,
  rule: Type.Object({
    freq: OneOf(['daily', 'weekly', 'monthly']),
    interval: Maybe(Type.Integer()),
    dtStart: Time,
    timeZone: Words,
    byDay: Maybe(Type.Array(Type.String())),
    byMonthDay: Numbers,
    bySetPos: Numbers,
    count: Maybe(Type.Integer()),
    until: Maybe(Time),
  }),
  exceptions: Maybe(
    Type.Array(
      Type.Object({
        originalRunAt: Time,
        kind: OneOf(['skip', 'override']),
        override: Maybe(Type.Object({ ...OldWork.properties, runAt: Maybe(Time) })),
      }),
    ),
  ),
  createdAt: Instant,
});
export type OldRoutine = Static<typeof OldRoutine>;

export const OldNotification = Type.Object({
  id: Type.String(),
  title: Type.String(),
  body: Words,
  createdAt: Instant,
  read: Flag,
  systemEvent: Words,
});

export const OldArtifact = Type.Object({ taskId: Words, filePath: Type.String(), createdAt: Maybe(Instant) });

/** All that 0.2 kept of one agent. */
export interface OldData {
  slug: string;
  agent: Static<typeof OldAgent>;
  months: Static<typeof OldMonth>[];
  weeks: (Static<typeof OldWeek> & { week: string })[];
  inbox: Static<typeof OldMessage>[];
  usage: OldUsage[];
  activity: OldActivity[];
  routines: OldRoutine[];
  notifications: Static<typeof OldNotification>[];
  artifacts: Static<typeof OldArtifact>[];
}
