// The owner's answers to a task's individual tool calls, and how long each answer holds.
import { type Static, Type } from '@sinclair/typebox';
import { Instant, OneOf } from '../fields.ts';
import { clip } from '../text/text.ts';

export const Decision = Type.Object({
  /** The call's fingerprint. */
  id: Type.String(),
  answer: OneOf(['once', 'always', 'denied']),
  at: Instant,
  /** The tool and its arguments, for the agent's prompt. Secrets are masked. */
  call: Type.String(),
  /** The tool of an MCP server that it uses, which must be on offer. */
  serverTool: Type.Optional(Type.String()),
  /** The command may leave the sandbox. */
  outside: Type.Optional(Type.Boolean()),
  /** The id of the project in which it was given. A copy has another, and so cannot spend an approval again. */
  project: Type.Optional(Type.String()),
  reason: Type.Optional(Type.String()),
  /** Set before the call runs. */
  usedAt: Type.Optional(Instant),
});
export type Decision = Static<typeof Decision>;

/** Only an approval that can still be spent needs the whole call. */
const MAX_SETTLED_CALL = 300;
const MAX_SETTLED = 50;

export function isUnspent({ answer, usedAt }: Decision): boolean {
  return answer !== 'denied' && usedAt === undefined;
}

export function settled(decision: Decision): Decision {
  return { ...decision, call: clip(decision.call, MAX_SETTLED_CALL) };
}

/**
 * An approval lapses once its task stops again. Otherwise an agent that was allowed one call, and then a reworded one,
 * could make both.
 */
export function withoutUnspent(decisions: readonly Decision[] | undefined): Decision[] | undefined {
  const kept = decisions?.filter((decision) => !isUnspent(decision)).slice(-MAX_SETTLED);
  return kept?.length ? kept : undefined;
}
