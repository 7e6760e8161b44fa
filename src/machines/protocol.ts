// All that passes between home and a machine. Neither trusts the other, so each checks what it gets against these.
// The machine asks and home answers: begin, code, files, then the run's own events and questions, and end.
import { type Static, type TObject, type TProperties, Type } from '@sinclair/typebox';
import { Flight } from '../core/budget/reservations.ts';
import { Usage } from '../core/budget/usage.ts';
import { Access, Commit, Count, Id, Instant, OneOf, RunnerName, Slug, Text } from '../core/fields.ts';
import type { Ending } from '../core/outcome/ending.ts';
import { Denial } from '../core/outcome/run.ts';
import type { Standing } from '../core/outcome/standing.ts';
import { OutageCause, QuotaWindow } from '../core/schedule/outage.ts';
import type { Toolbox } from '../run/spec.ts';

const { Optional, Literal } = Type;
const [Words, Flag] = [Type.String(), Optional(Type.Boolean())];
const Lines = Type.Array(Words);
const ReadonlyLines = Type.Unsafe<readonly string[]>(Lines);
const Seconds = Type.Integer({ minimum: 1, maximum: 86_400 });
const Stamps = Type.Record(Words, Words);

/** What the queue holds. It says only where to ask, so a job that outlives its home starts nothing. */
export const Ticket = Type.Object({
  machine: Slug,
  projectId: Type.String({ pattern: '^[0-9a-f]{16}$' }),
  taskId: Id,
  /** Names the run's messages, and the channel on which home listens. */
  line: Type.String({ pattern: '^aweek-[0-9a-f]{12}$' }),
});
export type Ticket = Static<typeof Ticket>;

export const Stop = Type.Union([
  Type.Object({ for: OneOf(['cancel', 'shutdown', 'repeating']) }),
  Type.Object({ for: OneOf(['moved', 'copied']) }),
  Type.Object({ for: OneOf(['timeout', 'silence']), seconds: Count }),
  Type.Object({ for: Literal('budget'), reason: Words }),
  Type.Object({ for: Literal('machine'), reason: Words }),
  Type.Object({ for: Literal('task-limit'), limit: Count }),
]);

/** The machine sends a number, and home sends it back. Home also says here that the run must stop. */
export const Pulse = Type.Object({ beat: Optional(Count), stop: Optional(Stop) });

const Bounds = Type.Object({
  access: Access,
  allow: ReadonlyLines,
  deny: ReadonlyLines,
  toolLimits: Optional(ReadonlyLines),
  ask: Optional(ReadonlyLines),
  readPaths: Optional(ReadonlyLines),
  decisions: Optional(Type.Array(Type.Object({ id: Words, isDenied: Flag, outside: Flag }))),
  sandbox: Optional(Type.Object({ hosts: ReadonlyLines, onlyAllowed: Flag })),
});

/** A run's spec, without any environment. Its text still names the project's folder at home, `homeDir`. */
export const Order = Type.Object({
  id: Id,
  agent: Slug,
  runner: RunnerName,
  homeDir: Text(4096),
  systemPrompt: Words,
  banner: Words,
  model: Optional(Words),
  webSearch: Flag,
  bounds: Bounds,
  script: Type.Object({
    opening: Words,
    resume: Optional(Type.Object({ id: Id, runner: RunnerName, folder: Optional(Words), continuation: Words })),
    closing: Optional(Words),
    brief: Optional(Words),
    reminder: Optional(Words),
  }),
  limitsSec: Type.Object({ run: Seconds, silence: Seconds, command: Seconds }),
  gate: Optional(Type.Union([Type.Object({ command: Words }), Type.Object({ data: Words })])),
  check: Optional(Type.Object({ files: Optional(Lines), filesBefore: Stamps, isRevision: Flag })),
  /** The deliverables of this task and of those that it follows, from `.aweek/`. */
  files: Lines,
  /** The other tasks among those that are under way on this machine, whose files there may be newer than home's. */
  underWay: Lines,
  /** Absent if the project is in no repository. `inside` is its folder there. */
  code: Optional(Type.Object({ head: Commit, inside: Words, author: Type.Object({ name: Words, email: Words }) })),
  worktree: Optional(
    Type.Object({
      subject: Words,
      outputs: Lines,
      keepsWork: Type.Boolean(),
      setup: Optional(Words),
      mergesBase: Flag,
      start: Commit,
      /** The task's work, as far as home has it. */
      head: Commit,
      base: Optional(Type.Object({ name: Type.String({ pattern: '^[^-]' }), tip: Commit })),
    }),
  ),
});
export type Order = Static<typeof Order>;

/** A part of a file, in base64. */
export const Piece = Type.Object({
  name: Text(4096),
  offset: Count,
  data: Words,
  isLast: Type.Boolean(),
  isExecutable: Flag,
});
export type Piece = Static<typeof Piece>;

/** Makes the members of a union that are told apart by the field `tag`. */
const tagged =
  <Tag extends string>(tag: Tag) =>
  <const Name extends string, Fields extends TProperties>(name: Name, fields: Fields) =>
    Type.Object({ [tag]: Literal(name), ...fields }) as unknown as TObject<
      Record<Tag, ReturnType<typeof Literal<Name>>> & Fields
    >;
const [kind, type, call] = [tagged('kind'), tagged('type'), tagged('call')];

const SentEnding = Type.Union([
  kind('finished', { text: Words, silent: Flag, check: Optional(Type.Object({ flaws: Lines, output: Words })) }),
  kind('stopped', { by: Optional(Stop) }),
  kind('fault', { message: Words, transient: Type.Boolean(), refused: Flag }),
  kind('outage', {
    cause: OutageCause,
    message: Words,
    headline: Optional(Words),
    resetsAt: Optional(Instant),
    ofModel: Flag,
  }),
  kind('broken', { message: Words, transient: Type.Boolean() }),
  kind('conversation-lost', {}),
  Type.Object({ kind: OneOf(['halted', 'crashed', 'gate-closed', 'gate-fault', 'bypass-refused']), message: Words }),
]);

/** No event may name a process, a branch or a path that home would act on. */
const Event = Type.Union([
  type('prompt', { text: Words, isReminder: Flag }),
  type('note', { text: Words }),
  type('restart', { because: OneOf(['lost', 'refused', 'moved']) }),
  type('conversation', { id: Id, folder: Text(4096) }),
  type('text', { text: Words, subagent: Flag }),
  type('tool-call', { id: Words, tool: Words, input: Optional(Type.Unknown()), subagent: Flag }),
  type('tool-result', { id: Words, output: Words, isError: Type.Boolean(), subagent: Flag }),
  type('usage', { total: Type.Array(Usage, { maxItems: 100 }), ifCut: Optional(Type.Array(Usage, { maxItems: 100 })) }),
  type('denial', Denial.properties),
  type('approval-used', { id: Words }),
  type('repeating', { subagent: Flag }),
  type('quota', { windows: Type.Array(QuotaWindow, { maxItems: 20 }) }),
  type('required-files', { stamps: Stamps }),
  type('work', { lastText: Optional(Words), answer: Optional(Words) }),
]);
export type SentEvent = Static<typeof Event>;

const Ran = Type.Object({
  exitCode: Type.Union([Type.Integer(), Type.Null()]),
  signal: Type.Union([Words, Type.Null()]),
  timedOut: Type.Boolean(),
  stdout: Words,
  stderr: Words,
  truncated: Type.Boolean(),
});
const MAX_STEPS = 1000;
const Steps = Type.Integer({ minimum: 0, maximum: MAX_STEPS });

export const Call = Type.Union([
  call('begin', {}),
  /** Home sends a bundle of what the machine lacks, if it lacks anything. */
  call('code', { has: Type.Array(Commit, { maxItems: 1000 }) }),
  call('files', { names: Lines }),
  call('event', { event: Event }),
  call('admit', { gate: Ran }),
  call('standing', {}),
  call('reserve', { flight: Type.Object({ ...Flight.properties, moving: Steps, calling: Steps }), wanted: Steps }),
  call('list-tools', {}),
  call('call-tool', { name: Words, input: Optional(Type.Unknown()) }),
  /** Names are relative to the task's deliverables folder. */
  call('deliver', { piece: Piece }),
  call('withdraw', { names: Lines }),
  call('bundle', { piece: Piece }),
  /** The task's work is now this commit, which the bundle before it holds unless home has it. */
  call('commit', { head: Commit }),
  call('end', { ending: SentEnding }),
]);
export type Call = Static<typeof Call>;

/** One with no `id` wants no answer. */
export const Request = Type.Object({ id: Optional(Count), request: Type.Unknown() });

export interface Answers {
  begin: Order;
  admit: { data: string } | Ending;
  standing: Standing;
  reserve: number;
  'list-tools': Awaited<ReturnType<Toolbox['list']>>;
  'call-tool': Awaited<ReturnType<Toolbox['call']>>;
}

/** What home sends: a piece of a file, or an answer. Any answer may say that the run must stop. */
export const Reply = Type.Object({
  piece: Optional(Piece),
  id: Optional(Count),
  answer: Optional(Type.Unknown()),
  error: Optional(Words),
  stop: Optional(Stop),
});

export function commitsIn({ code, worktree }: Order): string[] {
  return [
    ...new Set([code?.head, worktree?.start, worktree?.head, worktree?.base?.tip].flatMap((commit) => commit ?? [])),
  ];
}
