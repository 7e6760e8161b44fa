// The owner's decisions on single calls, as a run gets them and spends them.
import { AweekError } from '../core/errors.ts';
import { type Decision, isUnspent, settled } from '../core/task/decisions.ts';
import { kindOf } from '../core/task/kinds.ts';
import { toIso } from '../core/time/instant.ts';
import type { Bounds } from '../runners/runner.ts';
import { projectIdOf } from '../store/identity.ts';
import { readTask, saveTasks } from '../store/records/tasks.ts';
import type { Job } from './job.ts';

export function decisionsOf({ project, task }: Job): Decision[] {
  return (task.decisions ?? []).filter((each) => !isUnspent(each) || each.project === projectIdOf(project));
}

/** An agent's `ask` holds for all of its work, at whatever level that runs. */
export function approvalBounds(job: Job): Pick<Bounds, 'ask' | 'decisions'> {
  const { agent, task } = job;
  const decisions = decisionsOf(job);
  // A tool that only an approval has put on offer asks again for other arguments.
  const tools = decisions.flatMap(({ answer, serverTool }) => (answer === 'once' && serverTool) || []);
  const open = decisions
    .filter(({ usedAt }) => !usedAt)
    .map(({ id, answer, outside }) => ({ id, outside, isDenied: answer === 'denied' }));
  return { ask: [...(agent.ask ?? []), ...tools], decisions: kindOf(task).acts ? open : undefined };
}

/** Once this has returned, no crash can bring the approval back. It throws if there is none, which stops the run. */
export function spendApproval({ project, task: { id, agent } }: Job, fingerprint: string): Promise<void> {
  return project.transactWhenFree((tx) => {
    const task = readTask(tx, id, agent);
    const approval = task.decisions?.find((each) => each.id === fingerprint && isUnspent(each));
    if (!approval) throw new AweekError('ENO_APPROVAL', 'Its approval is no longer on record.', 'Retry the task.');
    const used = { ...settled(approval), usedAt: toIso(Date.now()) };
    saveTasks(tx, [{ ...task, decisions: task.decisions?.map((each) => (each === approval ? used : each)) }]);
  });
}
