import type { Agent } from '../agent.ts';
import type { Budget } from '../budget/budget.ts';
import type { Config } from '../config.ts';
import type { Access, RunnerName } from '../fields.ts';
import type { Routine } from '../recurrence/routine.ts';
import type { Task } from '../task/task.ts';
import type { Away } from './away.ts';
import type { Explanation } from './explain.ts';
import type { Account } from './outage.ts';

/** Another machine, as the heartbeat last saw it. */
export interface Machine {
  name: string;
  /** How many runs it takes at once, less those that it has from other projects. */
  slots: number;
  maxAccess: Access;
  /** Set while it can take no run. */
  away?: Explanation & { since?: string };
}

/** What a run works with, and which account pays for it. */
export interface Route {
  account: string;
  runner?: RunnerName;
  model?: string;
  /** Absent at home. */
  machine?: string;
  isFallback?: boolean;
  /** Why its runner could never run its model. */
  flaw?: string;
}

/** The facts that cost more file reads. They are loaded only for an agent that has work due or running. */
export type Readiness =
  | (Route & {
      budget: Budget;
      lastStartedAt: number;
      /** The task's own model and then the fallbacks, each on every machine. Absent, there is only the agent's. */
      routes?(task?: Task): Route[];
      /** The route of its run in progress, if it has a choice of them. */
      runsOn?: Route;
    })
  | { problem: Explanation };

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
  away?: Away;
  /** The other machines that agents name, and the time at which this state holds. Absent if none names any. */
  fleet?: { machines: readonly Machine[]; now: number };
  /** When the owner last changed a file in the checkout, if any agent holds off for that. */
  ownerEditedAt?: number;
  teamTokens(): number;
  /** Why the team may have spent more than `teamTokens` says. */
  teamProblem?(): Explanation | undefined;
  /** When budgets renew, if a change of zone has moved that from the local Monday. */
  renewsAt?(): number;
}
