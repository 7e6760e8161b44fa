import type { Explanation } from '../../core/schedule/explain.ts';
import type { Cause } from '../../core/task/task.ts';
import type { ApprovalRequest } from '../../core/task/waiting-calls.ts';

/** In the order in which they are listed. */
export const KINDS = [
  'approval',
  'question',
  'permission',
  'blocked',
  'stopped',
  'routine',
  'change',
  'draft',
  'failed',
  'unconfirmed',
  'refused',
] as const;

export interface InboxItem {
  kind: (typeof KINDS)[number];
  agent: string;
  title: string;
  detail: string;
  taskId?: string;
  /** The routine that aweek has paused, or that the task comes from. */
  routineId?: string;
  week?: string;
  /** When it happened, or for a routine's occurrence when that was due. */
  at?: string;
  cause?: Cause;
  /** Set if what stopped the agent has stopped the team: the agents whose work waits. */
  waiting?: string[];
  /** For a refused permission: the commands that would allow it, and have not been run yet. */
  grants?: string[];
  /** The hosts that the sandbox kept it from, and still would. */
  blockedHosts?: string[];
  /** The calls that `tasks allow` would let through. */
  approval?: ApprovalRequest;
  /** A setting that would spare such refusals. */
  suggestion?: Explanation;
  mend: string;
}
