// The owner's yes or no to the calls that a task was stopped at.

import { Type } from '@sinclair/typebox';
import { AweekError } from '../../core/errors.ts';
import { Id, Text } from '../../core/fields.ts';
import type { Run } from '../../core/outcome/run.ts';
import { type Decision, settled } from '../../core/task/decisions.ts';
import { applyGrant } from '../../core/task/grants.ts';
import type { Task } from '../../core/task/task.ts';
import { advance } from '../../core/task/task-life.ts';
import {
  type ApprovalRequest,
  approvalRequest,
  distinctCalls,
  grantsForAll,
  type WaitingCall,
  waitingCalls,
} from '../../core/task/waiting-calls.ts';
import { toIso } from '../../core/time/instant.ts';
import { discountBlockedRun } from '../../heartbeat/record/routine-outcome.ts';
import type { Transaction } from '../../store/files.ts';
import { projectIdOf } from '../../store/identity.ts';
import { readAgent, writeAgent } from '../../store/records/agents.ts';
import { lastRunOf } from '../../store/records/runs.ts';
import { readTask, saveTasks } from '../../store/records/tasks.ts';
import { edited } from '../edits.ts';
import { Confirmed, operation, requireConfirmation } from '../operation.ts';
import { AgentHint } from '../plan/task-input.ts';
import { checkedLists } from '../sandbox/reach.ts';
import { oweResultToSender, reopenStages } from './reopening.ts';
import { reviewAgain } from './review-again.ts';
import { type TaskView, viewTask } from './view.ts';

const whichCalls = {
  id: Id,
  agent: AgentHint,
  runId: Type.Optional(
    Text(100, "The `runId` of the `approval` that the owner was shown. If the task's calls are newer, nothing is done"),
  ),
};

interface Waiting {
  task: Task;
  run: Run;
  calls: WaitingCall[];
  request: ApprovalRequest;
}

function readWaiting(tx: Transaction, { id, agent, runId }: { id: string; agent?: string; runId?: string }): Waiting {
  const task = readTask(tx, id, agent);
  const run = lastRunOf(tx, task);
  const request = approvalRequest(task, run, readAgent(tx, task.agent));
  const hint = `See \`aweek why ${id}\`.`;
  if (runId !== undefined && runId !== request?.runId)
    throw new AweekError('ESTALE_CALL', `Task ${id} no longer waits at the call that you were shown.`, hint);
  if (!run || !request)
    throw new AweekError('ENO_CALL', `Task ${id} is ${task.status}, with no call that could be allowed.`, hint);
  return { task, run, request, calls: waitingCalls(task, run) };
}

function decisionOn({ tool, action, target, call }: WaitingCall, answer: Decision['answer'], now: number): Decision {
  return {
    id: call.id,
    answer,
    at: toIso(now),
    call: JSON.stringify({ tool, folder: call.cwd, arguments: call.input }),
    serverTool: action === 'other' && call.needsGrant ? target : undefined,
    // A lasting grant opens only the host or the path.
    outside: answer === 'once' ? call.outside : undefined,
  };
}

function resume(tx: Transaction, stopped: Task, decisions: Decision[], now: number): TaskView {
  const task = advance(stopped, { type: 'decide', decisions }, now);
  saveTasks(tx, [task]);
  oweResultToSender(tx, task);
  reopenStages(tx, task, now);
  reviewAgain(tx, task);
  discountBlockedRun(tx, stopped);
  return viewTask(task);
}

export const deciding = {
  allow: operation({
    summary: 'Lets a task make the calls that it was stopped at, once and exactly as shown, in the same conversation',
    effect: 'destructive',
    asksItself: true,
    wakes: true,
    input: {
      ...whichCalls,
      always: Type.Optional(Type.Boolean({ description: 'Also save the narrowest grant, for all later runs' })),
      confirmed: Confirmed,
    },
    handler: ({ always, confirmed, ...which }, context) =>
      context.project.transact((tx) => {
        const { now } = context;
        const { task, run, calls, request } = readWaiting(tx, which);
        const agent = readAgent(tx, task.agent);
        const grants = always ? grantsForAll(calls, agent, task, run) : [];
        if (!grants)
          throw new AweekError(
            'ENO_GRANT',
            'No pattern can stand for this call alone: it is a script or holds a secret, or its work was delegated from a lower level.',
            `Allow it once with \`aweek allow ${task.id}\`.`,
          );
        const what = request.calls.length > 1 ? `the ${request.calls.length} calls` : 'the call';
        const often = always ? `, and saves ${request.saves} for all its later runs` : ', once';
        requireConfirmation({ confirmed }, `This lets ${task.agent} make ${what} that ${task.id} stopped at${often}.`);
        const granted = grants.reduce(applyGrant, agent);
        const { hosts, readPaths } = granted;
        if (always) writeAgent(tx, edited(granted, checkedLists({ hosts, readPaths }, agent, context)));
        const decisions = distinctCalls(calls).map((call) => ({
          ...decisionOn(call, always ? 'always' : 'once', now),
          project: projectIdOf(tx),
        }));
        return {
          task: resume(tx, task, decisions, now),
          calls: request.calls,
          saved: always ? request.saves : undefined,
        };
      }),
  }),

  deny: operation({
    summary: 'Says no to the calls that a task was stopped at. The agent is told why, and goes on without them',
    effect: 'write',
    wakes: true,
    input: { ...whichCalls, reason: Type.Optional(Text(4000, 'For the agent')) },
    handler: ({ reason, ...which }, { project, now }) =>
      project.transact((tx) => {
        const { task, calls, request } = readWaiting(tx, which);
        if (task.status !== 'blocked')
          throw new AweekError(
            'ETASK_STATE',
            `Task ${task.id} has ${task.status} without that call.`,
            'It needs no answer.',
          );
        const decisions = distinctCalls(calls).map((call) => settled({ ...decisionOn(call, 'denied', now), reason }));
        return { task: resume(tx, task, decisions, now), calls: request.calls };
      }),
  }),
};
