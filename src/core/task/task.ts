import { type Static, Type } from '@sinclair/typebox';
import { Isolation, Reviewer, TokenLimit } from '../agent.ts';
import {
  Access,
  Command,
  Count,
  Described,
  Exactly,
  Id,
  Instant,
  Model,
  OneOf,
  Priority,
  Prompt,
  RunnerName,
  SlackThread,
  Slug,
  Text,
  Title,
} from '../fields.ts';
import { Change, Opinion, Revision, Ruling, Start } from '../result/result.ts';
import { Decision } from './decisions.ts';
import { kindOf } from './kinds.ts';

export const MAX_ATTEMPTS = 3;

export const TaskStatus = OneOf(['pending', 'in-progress', 'waiting', 'blocked', 'completed', 'failed', 'skipped']);
export type TaskStatus = Static<typeof TaskStatus>;

/** Why a task or run is not simply completed. `reason` says the same in a sentence. */
export const Cause = OneOf([
  'missed',
  'superseded',
  'gate-closed',
  'dependency',
  'cancelled',
  'api-error',
  'timeout',
  'crash',
  'gate-fault',
  'check-failed',
  'task-limit',
  'reported',
  'question',
  'permission',
  'approval',
  'delegated',
  'budget',
  'outage',
  'stopped',
  'owner',
  'hook',
  'repeating',
]);
export type Cause = Static<typeof Cause>;

export const Verify = Exactly({
  command: Type.Optional(Command),
  files: Type.Optional(
    Type.Array(Text(1000), { maxItems: 100, description: 'Relative to the project or the deliverables folder' }),
  ),
});
export type Verify = Static<typeof Verify>;

const COMMAND_WARNING =
  "Gate and verify commands run outside the agent's access level, and may execute files that the agent can edit. Only with the sandbox on does it hold a verify command.";

/** What is to be done. Tasks and routines share it. */
export const Work = Exactly({
  title: Title,
  prompt: Prompt,
  priority: Priority,
  objectiveId: Type.Optional(Text(200, 'Any label for the goal that this serves')),
  timeoutSec: Type.Optional(Type.Integer({ minimum: 1, maximum: 86_400 })),
  tokenLimit: Type.Optional(TokenLimit),
  ifMissed: Type.Optional(OneOf(['skip', 'run'])),
  gate: Type.Optional(Command),
  verify: Type.Optional(Verify),
  isolation: Type.Optional(Isolation),
  reviewer: Type.Optional(Reviewer),
  model: Type.Optional(Described(Model, "In place of its agent's, on the agent's runner")),
});
export type Work = Static<typeof Work>;

/** Where delegated work came from. */
export const Origin = Type.Object({
  from: Slug,
  taskId: Type.Optional(Id),
  runId: Type.Optional(Id),
  /** Every agent that delegated it, first to last. */
  chain: Type.Array(Slug),
  /** The level at which the sender ran, which is the lowest in the chain. */
  access: Type.Optional(Access),
  /** The limit that the chain put on the sender itself. */
  accessBefore: Type.Optional(Access),
});
export type Origin = Static<typeof Origin>;

/** Work that a task delegated: `await` while it waits for the result, `gathered` once it has it, else `sent`. */
export const Child = Type.Object({
  id: Id,
  agent: Slug,
  title: Type.String(),
  state: OneOf(['sent', 'await', 'gathered']),
});
export type Child = Static<typeof Child>;

export const Task = Type.Object({
  id: Id,
  agent: Slug,
  week: Type.String({ pattern: '^\\d{4}-W\\d\\d$' }),
  source: OneOf(['plan', 'routine', 'inbox']),
  ...Work.properties,
  runAt: Type.Optional(Instant),
  after: Type.Optional(Type.Array(Id, { maxItems: 100 })),
  routineId: Type.Optional(Id),
  /** Set on a stage of a pipeline: how the ids of its round's tasks end. */
  round: Type.Optional(Type.String()),
  /** Set on an occurrence that the owner asked for with `routines run`, and on the stages of its round. */
  extra: Type.Optional(Type.Boolean()),
  origin: Type.Optional(Origin),
  context: Type.Optional(Prompt),
  /** The thread in which it was asked for, and to which its outcome goes. */
  slackThread: Type.Optional(SlackThread),
  /** Set on the run in which an agent drafts that week. */
  plansWeek: Type.Optional(Type.String()),
  /** Set on the task in which a reviewer judges that one's result. */
  reviews: Type.Optional(Type.Object({ id: Id, agent: Slug })),
  author: OneOf(['owner', 'agent', 'aweek']),
  createdAt: Instant,
  /** Absent on a draft. */
  approvedAt: Type.Optional(Instant),

  status: TaskStatus,
  cause: Type.Optional(Cause),
  reason: Type.Optional(Type.String()),
  /** True when aweek's own check passed, as opposed to the agent merely finishing. */
  verified: Type.Optional(Type.Boolean()),
  /** True when it completed with no check and no report, so that nothing says that it succeeded. */
  unconfirmed: Type.Optional(Type.Boolean()),
  /** On a completed task: what it was refused on the way, in a sentence. */
  refused: Type.Optional(Type.String()),
  endedAt: Type.Optional(Instant),
  /** Attempts spent, of MAX_ATTEMPTS. */
  attempts: Count,
  runs: Type.Array(Id),
  /** How many of `runs` came before the owner's last retry, and so no longer count toward its token limit. */
  runsBeforeRetry: Type.Optional(Count),

  /** Since when it has been due and waiting for aweek alone. That time is not lateness. */
  queuedAt: Type.Optional(Instant),
  /** Queue time from before a pause. */
  queuedMs: Type.Optional(Count),
  notBefore: Type.Optional(Instant),
  /** Present on a resumable task: what the agent is told when it goes on. */
  resumeNote: Type.Optional(Type.String()),
  conversation: Type.Optional(
    Type.Object({
      id: Type.String(),
      runner: RunnerName,
      folder: Type.String(),
      /** Absent if it is at home. */
      machine: Type.Optional(Slug),
      /** The owner wants the task to go on in a new one. */
      abandoned: Type.Optional(Type.Boolean()),
    }),
  ),
  /** What its gate printed, kept until it completes in case its conversation is lost. */
  gateOutput: Type.Optional(Type.String()),
  /** How the files that `verify` names looked before the task began, by path. */
  filesBefore: Type.Optional(Type.Record(Type.String(), Type.String())),
  questions: Type.Optional(Type.Array(Type.Object({ question: Type.String(), answer: Type.Optional(Type.String()) }))),
  /** The owner's answers to its individual tool calls. */
  decisions: Type.Optional(Type.Array(Decision)),
  children: Type.Optional(Type.Array(Child)),

  /** The owner's own work, from which its worktree starts. */
  startsFrom: Type.Optional(Start),
  start: Type.Optional(Start),
  change: Type.Optional(Change),
  revisions: Type.Optional(Type.Array(Revision)),
  opinion: Type.Optional(Opinion),
  ruling: Type.Optional(Ruling),
});
export type Task = Static<typeof Task>;

/** One agent's tasks for one week, from all three sources. */
export const WeekFile = Type.Object({ approvedAt: Type.Optional(Instant), tasks: Type.Array(Task) });
export type WeekFile = Static<typeof WeekFile>;

type Particulars = 'id' | 'agent' | 'week' | 'source' | 'title' | 'prompt' | 'author' | 'createdAt';

export function newTask(fields: Pick<Task, Particulars> & Partial<Task>): Task {
  return {
    ...fields,
    priority: fields.priority ?? 'medium',
    status: fields.status ?? 'pending',
    attempts: fields.attempts ?? 0,
    runs: fields.runs ?? [],
  };
}

export function hasEnded({ status }: Task): boolean {
  return status === 'completed' || status === 'failed' || status === 'skipped';
}

/** Whether the heartbeat can still move it without the owner. */
export function isOpen(task: Task): boolean {
  return !hasEnded(task) && task.status !== 'blocked';
}

/** Whether aweek can tell by itself if the work is done. */
export function hasCheck(task: Task): boolean {
  return Boolean(task.verify?.command || task.verify?.files?.length || kindOf(task).handsIn);
}

/** Completed, but with a reason for the owner to look. */
export function isDoubtful({ unconfirmed, refused, verified }: Task): boolean {
  return unconfirmed === true || (refused !== undefined && !verified);
}

/** How far a completed task can be trusted, in a sentence or two. */
export function describeProof({ verified, unconfirmed, refused }: Task, unchecked = 'not verified'): string {
  const proof = verified
    ? 'Its check passed.'
    : unconfirmed
      ? 'It is unconfirmed: the agent never reported, and it has no check.'
      : `It has no check, so it is ${unchecked}.`;
  return refused ? `${proof} ${refused}` : proof;
}

export function isDraft(task: Task): boolean {
  return task.approvedAt === undefined && task.status === 'pending';
}

export function isResumable(task: Task): boolean {
  return task.status === 'pending' && task.resumeNote !== undefined;
}

export function isUntimed(task: Task): boolean {
  return task.source !== 'inbox' && task.runAt === undefined;
}

export function openQuestion(task: Task): string | undefined {
  const last = task.questions?.at(-1);
  return last?.answer === undefined ? last?.question : undefined;
}

/** Whether it is in the middle of its work, and goes on as soon as the owner answers. */
export function awaitsOwner({ status, cause }: Task): boolean {
  return status === 'blocked' && (cause === 'question' || cause === 'approval');
}

export function awaitedIds(task: Task): string[] {
  return (task.children ?? []).filter((child) => child.state === 'await').map((child) => child.id);
}

/** The command that gets a stuck or ended task going again. */
export function fixFor(task: Task): string | undefined {
  if (task.status === 'blocked' && task.cause === 'question') return `aweek answer ${task.id}`;
  if (task.status === 'blocked' && task.cause === 'approval') return `aweek allow ${task.id}`;
  // A stage that was left behind is reopened with the one that held it up, which `why` names.
  if (task.round && task.cause === 'dependency') return `aweek why ${task.id}`;
  const stuck = task.status === 'blocked' || task.status === 'failed' || task.status === 'skipped';
  return stuck ? `aweek retry ${task.id}` : undefined;
}

/** The commands that approving these tasks or routines lets run, in full. */
export function commandsOf(tasks: readonly Pick<Task, 'id' | 'gate' | 'verify'>[]): {
  commands: { taskId: string; kind: 'gate' | 'verify'; command: string }[];
  warning?: string;
} {
  const commands = tasks.flatMap(({ id, gate, verify }) => [
    ...(gate ? [{ taskId: id, kind: 'gate' as const, command: gate }] : []),
    ...(verify?.command ? [{ taskId: id, kind: 'verify' as const, command: verify.command }] : []),
  ]);
  return { commands, warning: commands.length > 0 ? COMMAND_WARNING : undefined };
}
