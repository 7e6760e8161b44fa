// How a run ended. What that means for its task is in verdict.ts.
import type { OutageCause } from '../schedule/outage.ts';

/** Why aweek stopped a run. */
export type Stop =
  | { for: 'cancel' | 'shutdown' | 'repeating' }
  /** The project's folder was moved, or the run belongs to the project of which this is a copy. */
  | { for: 'moved' | 'copied' }
  | { for: 'timeout' | 'silence'; seconds: number }
  | { for: 'budget'; reason: string }
  /** The other machine that it ran on was stopped or cut off. */
  | { for: 'machine'; reason: string }
  | { for: 'task-limit'; limit: number };

/** What the task's check found. It passed if there is no flaw. */
export interface CheckResult {
  flaws: string[];
  output: string;
}

export type Ending =
  /** The model ended its turn by itself. `text` is its last message. `silent` says that it had said and done nothing. */
  | { kind: 'finished'; text: string; silent?: boolean; check?: CheckResult }
  /** A runner knows only that its signal was aborted. The run adds the reason. */
  | { kind: 'stopped'; by?: Stop }
  /** Something of the owner's, such as a hook, ended the turn before the model did. */
  | { kind: 'halted'; message: string }
  /**
   * An API error, a cut-off answer or a bad setting. `transient` says that another try may succeed, and `refused`
   * that the provider turned the request down.
   */
  | { kind: 'fault'; message: string; transient: boolean; refused?: boolean }
  /** `headline` names the CLI and the cause. `ofModel` says that the account's other models still work. */
  | { kind: 'outage'; cause: OutageCause; message: string; headline?: string; resetsAt?: string; ofModel?: boolean }
  /** The CLI or the worker died without a verdict. */
  | { kind: 'crashed'; message: string }
  /** aweek itself could not carry the run out, as when a file is damaged or no worktree can be made. */
  | { kind: 'broken'; message: string; transient: boolean }
  | { kind: 'gate-closed' | 'gate-fault'; message: string }
  /** The CLI no longer has the conversation. No model was called. */
  | { kind: 'conversation-lost' }
  /** The CLI will not bypass permissions here, as Claude Code will not for root. */
  | { kind: 'bypass-refused'; message: string };
