import type { Agent } from '../agent.ts';
import type { Budget } from '../budget/budget.ts';
import type { Config } from '../config.ts';
import type { Routine } from '../recurrence/routine.ts';
import type { Task } from '../task/task.ts';
import type { Explanation } from './explain.ts';
import type { Account } from './outage.ts';

/** What it takes more reading to know. It is asked only of an agent that has work due or running. */
export type Readiness =
  { budget: Budget; account: string; model?: string; lastStartedAt: number } | { problem: Explanation };

export interface AgentState {
  agent: Agent;
  /** Every open task, and every one whose result is in review. Other ended ones may be among them. */
  tasks: readonly Task[];
  routines: readonly Routine[];
  readiness(): Readiness;
}

export interface State {
  config: Config;
  agents: readonly AgentState[];
  accounts: readonly Account[];
  /** Any task of any week. `unknown` while a file that might hold it cannot be read. */
  findTask(id: string, agent?: string): Task | 'gone' | 'unknown';
  teamTokens(): number;
  /** Why the team may have spent more than that. */
  teamProblem?(): Explanation | undefined;
  /** When budgets renew, if a change of zone has moved that from the local Monday. */
  renewsAt?(): number;
}
