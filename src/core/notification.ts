import { type Static, Type } from '@sinclair/typebox';
import { Id, Instant, OneOf, SlackThread, Slug } from './fields.ts';

export const Notification = Type.Object({
  id: Id,
  kind: OneOf([
    'budget',
    'outage',
    'failed',
    'blocked',
    'question',
    'missed',
    'problem',
    'draft',
    'digest',
    'review',
    'result',
  ]),
  title: Type.String(),
  body: Type.String(),
  /** The command that deals with it. */
  mend: Type.Optional(Type.String()),
  agent: Type.Optional(Slug),
  taskId: Type.Optional(Id),
  runId: Type.Optional(Id),
  /** Set if the body shows calls that `tasks allow` can allow. `always` says that there is a grant to save. */
  approval: Type.Optional(Type.Object({ parked: Type.Boolean(), always: Type.Boolean() })),
  week: Type.Optional(Type.String()),
  /** Set when it was asked for in that thread. */
  slackThread: Type.Optional(SlackThread),
  createdAt: Instant,
  readAt: Type.Optional(Instant),
});
export type Notification = Static<typeof Notification>;

/** A notification before it is stored. The owner hears of one `key` once. */
export type Notice = Omit<Notification, 'id' | 'createdAt' | 'readAt'> & { key: string };
