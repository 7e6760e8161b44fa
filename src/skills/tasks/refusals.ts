// What a task's last run was refused, and what is left for the owner to do about it.
import type { Agent } from '../../core/agent.ts';
import type { Config } from '../../core/config.ts';
import type { Denial, Run } from '../../core/outcome/run.ts';
import type { Explanation } from '../../core/schedule/explain.ts';
import { grantFor, isGranted, reopenSandboxed, suggestSandbox } from '../../core/task/grants.ts';
import { isOpen, type Task } from '../../core/task/task.ts';
import { type ApprovalRequest, approvalRequest } from '../../core/task/waiting-calls.ts';

export interface Refusals {
  /** `grant` is the command that would allow one. With `granted`, the owner has done so since. */
  denials: (Denial & { grant?: string; granted?: true })[];
  approval?: ApprovalRequest;
  /** A setting that would spare such refusals. */
  suggestion?: Explanation;
  /** The one command that opens all that the sandbox still blocks, and retries. */
  reopen?: string;
}

export function refusalsOf(task: Task, run: Run, agent: Agent, config: Config): Refusals {
  const all = run.denials ?? [];
  const left = all.filter((denial) => !isGranted(denial, agent, task, run, config));
  const stillRefused = { ...run, denials: left };
  return {
    denials: all.map((denial) =>
      left.includes(denial) ? { ...denial, grant: grantFor(denial, agent, task, run) } : { ...denial, granted: true },
    ),
    // `tasks allow` lets all of the calls through, so all of them are shown for as long as one needs it.
    approval: left.some(({ call }) => call) ? approvalRequest(task, run, agent) : undefined,
    suggestion: isOpen(task) ? undefined : suggestSandbox(task, stillRefused, agent, config),
    reopen: reopenSandboxed(task, stillRefused, agent),
  };
}
