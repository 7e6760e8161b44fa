import { Type } from '@sinclair/typebox';
import { Described, SlackThread, Slug, Text } from '../../core/fields.ts';
import { readAgent } from '../../store/records/agents.ts';
import { addDelegated } from '../../store/records/delegated.ts';
import { Confirmed, operation } from '../operation.ts';
import { toVerify, workFields } from '../plan/task-input.ts';
import { inboxFields, putInQueue } from '../tasks/inbox-task.ts';
import { viewTask } from '../tasks/view.ts';

const { verify, timeoutSec, isolation, reviewer } = workFields;
const Point = Text(1000);

export const operations = {
  send: operation({
    summary: "Puts work in an agent's queue. It needs no approval, and runs before the agent's plan",
    effect: 'write',
    wakes: true,
    input: {
      to: Slug,
      from: Type.Optional(Described(Slug, 'An agent that is told the result')),
      ...inboxFields,
      verify,
      timeoutSec,
      isolation,
      reviewer,
      slackThread: Type.Optional(Described(SlackThread, 'The Slack thread that is told the outcome')),
    },
    handler: ({ to, from, ...work }, { project, now }) =>
      project.transact((tx) => {
        const origin = from ? { from: readAgent(tx, from).slug, chain: [from] } : undefined;
        const task = putInQueue(
          tx,
          { ...work, verify: toVerify(work.verify), agent: to, author: 'owner', origin },
          now,
        );
        if (from) addDelegated(tx, from, task);
        return { task: viewTask(task) };
      }),
  }),

  handoff: operation({
    summary:
      "Hands a conversation to an agent, in a worktree that starts from the owner's branch and uncommitted work. The checkout stays untouched",
    effect: 'write',
    wakes: true,
    input: {
      to: Slug,
      goal: Text(20_000, 'What the work is for, and what done looks like'),
      decisions: Type.Optional(
        Type.Array(Point, { maxItems: 30, description: 'What was settled, each with its reason' }),
      ),
      remaining: Type.Array(Point, { minItems: 1, maxItems: 30, description: 'What is left to do' }),
      title: inboxFields.title,
      priority: inboxFields.priority,
      context: inboxFields.context,
      verify,
      timeoutSec,
      reviewer,
      folder: Type.Optional(Text(4096, "The git worktree that the conversation works in. Unset, the project's folder")),
      leaveOut: Type.Optional(
        Type.Array(Text(4096), {
          maxItems: 100,
          description: "Uncommitted files or folders not to take, from the repository's top",
        }),
      ),
      confirmed: Confirmed,
    },
    async handler({ to, goal, decisions, remaining, folder, leaveOut, confirmed, ...fields }, context) {
      const { handOff } = await import('./handoff.ts');
      const work = { ...fields, agent: to, verify: toVerify(fields.verify) };
      return handOff({ goal, decisions, remaining, folder, leaveOut, confirmed, work }, context);
    },
  }),
};
