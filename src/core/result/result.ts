// What a task made, and what became of it. A task's status says whether the work finished; this says whether it was used.
import { type Static, Type } from '@sinclair/typebox';
import { Commit, Id, Instant, OneOf, Slug } from '../fields.ts';

/** Where an isolated task's work began. It is stored when the task's worktree is first made. */
export const Start = Type.Object({
  /** The branch that the work is for, such as `main` or `origin/main`. Absent if HEAD was on none. */
  base: Type.Optional(Type.String()),
  commit: Commit,
  /** The earlier occurrence of its routine whose open change it continues. */
  continues: Type.Optional(Id),
});
export type Start = Static<typeof Start>;

/** An isolated task's branch, as its last run left it. A task that changed nothing has none. */
export const Change = Type.Object({
  branch: Type.String(),
  head: Commit,
  /** Where it parted from its base. */
  fork: Type.Optional(Commit),
  /** Such as "2 files changed, 5 insertions(+)". */
  size: Type.String(),
  /** The files of the task's own check that it touches. */
  touchesCheck: Type.Optional(Type.Array(Type.String())),
  /** The files to which one of its commits adds a secret. */
  secretsIn: Type.Optional(Type.Array(Type.String())),
  /** Set if `head` is not what its run left, so that no check has seen it. */
  hasMoved: Type.Optional(Type.Boolean()),
  /** The tasks whose changes it builds on, and which had been discarded by the time that it was made. */
  includesDiscarded: Type.Optional(Type.Array(Id)),
  /** The files in which it could not be merged. Its next revision begins by merging the base. */
  conflicts: Type.Optional(Type.Array(Type.String())),
  /** The address of its pull request. */
  pullRequest: Type.Optional(Type.String()),
  /** Set once its pull request has been merged or closed. */
  pullRequestEnded: Type.Optional(Type.Boolean()),
  /** Set once aweek has tried to open a pull request for this version automatically. */
  wasOffered: Type.Optional(Type.Boolean()),
  /** The later occurrence of its routine that has taken the branch over. */
  continuedBy: Type.Optional(Id),
});
export type Change = Static<typeof Change>;

/** The owner's decision on a result. Until there is one, the result is ready. */
export const Ruling = Type.Object({
  state: OneOf(['accepted', 'discarded']),
  at: Instant,
  /** `git` says that the owner merged or deleted the branch without aweek, and `agent` that it opened a pull request unasked. */
  through: OneOf(['aweek', 'git', 'agent']),
  /** Why, in the owner's words. */
  note: Type.Optional(Type.String()),
});
export type Ruling = Static<typeof Ruling>;

/** A request to revise. The nth is about version n, which the task's first `runs` runs had made. */
export const Revision = Type.Object({
  text: Type.String(),
  at: Instant,
  /** Absent if it is the owner's. */
  reviewer: Type.Optional(Slug),
  runs: Type.Integer({ minimum: 0 }),
  head: Type.Optional(Commit),
});
export type Revision = Static<typeof Revision>;

/** What the reviewer makes of a task's latest result. `unjudged` says that it could not give a verdict, and why. */
export const Opinion = Type.Object({
  reviewer: Slug,
  verdict: OneOf(['pending', 'approved', 'rejected', 'unjudged']),
  text: Type.Optional(Type.String()),
  /** The reviewer's own task. */
  taskId: Type.Optional(Id),
});
export type Opinion = Static<typeof Opinion>;
