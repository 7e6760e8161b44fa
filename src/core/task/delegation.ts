// The limits that keep agents from delegating work to one another for ever.
import type { Agent } from '../agent.ts';
import type { Config } from '../config.ts';
import type { Access } from '../fields.ts';
import type { Run } from '../outcome/run.ts';
import { oneLine } from '../text/text.ts';
import { hasEnded, type Origin, type Task } from './task.ts';

export interface Delegation {
  parent: Task;
  run: Run;
  recipient: Agent;
  prompt: string;
  /** The recipient's tasks of its open weeks. */
  recipientTasks: readonly Task[];
  /** How many tasks the sender has delegated today. */
  sentToday: number;
}

export function originOf({ parent, run }: Delegation): Origin {
  const chain = [...(parent.origin?.chain ?? []), run.agent];
  return {
    from: run.agent,
    taskId: parent.id,
    runId: run.id,
    chain,
    access: run.access,
    accessBefore: run.accessLimit,
  };
}

/** The highest level that its chain leaves a task. Trust in the sender does not extend to agents further up. */
export function accessLimitOf({ origin }: Task, recipient: Agent): Access | undefined {
  return origin && recipient.trusts?.includes(origin.from) ? origin.accessBefore : origin?.access;
}

const gist = (prompt: string): string => oneLine(prompt).toLowerCase();

/** Why the work may not be delegated, if there is a reason. */
export function delegationRefusal(
  delegation: Delegation,
  config: Config,
): { rule: 'duplicate' | 'limit'; reason: string } | undefined {
  const { parent, run, recipient, prompt, recipientTasks, sentToday } = delegation;
  const { chain } = originOf(delegation);
  const limit = (reason: string): { rule: 'limit'; reason: string } => ({ rule: 'limit', reason });
  if (chain.includes(recipient.slug))
    return limit(`Work cannot be delegated back along its chain: ${[...chain, recipient.slug].join(' → ')}.`);
  if (chain.length > config.maxDelegationDepth)
    return limit(
      `Work may be delegated ${config.maxDelegationDepth} times (maxDelegationDepth), and this came by ${chain.join(' → ')}.`,
    );
  const twin = recipientTasks.find(
    (task) =>
      task.origin?.from === run.agent &&
      gist(task.prompt) === gist(prompt) &&
      (!hasEnded(task) || task.origin.taskId === parent.id),
  );
  if (twin)
    return {
      rule: 'duplicate',
      reason: `${recipient.slug} already has this work from ${run.agent}, as ${twin.id} (${twin.status}).`,
    };
  if ((run.delegated?.length ?? 0) >= config.maxDelegationsPerRun)
    return limit(`One run may delegate ${config.maxDelegationsPerRun} tasks (maxDelegationsPerRun).`);
  if (sentToday >= config.maxDelegationsPerDay)
    return limit(`An agent may delegate ${config.maxDelegationsPerDay} tasks a day (maxDelegationsPerDay).`);
  return undefined;
}
