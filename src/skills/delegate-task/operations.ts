import { Type } from '@sinclair/typebox';
import { Described, SlackThread, Slug } from '../../core/fields.ts';
import { readAgent } from '../../store/records/agents.ts';
import { addDelegated } from '../../store/records/delegated.ts';
import { operation } from '../operation.ts';
import { toVerify, workFields } from '../plan/task-input.ts';
import { inboxFields, putInQueue } from '../tasks/inbox-task.ts';
import { viewTask } from '../tasks/view.ts';

const { verify, timeoutSec, isolation, reviewer } = workFields;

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
};
