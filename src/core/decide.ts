// What is due, and why. The tick, workers, `aweek why`, dry runs and simulations all call this one function.
import type { Wait } from './explain.ts';
import { type Settled, settle } from './settle.ts';
import type { AgentState, State } from './state.ts';
import { isOpen, type Task } from './task.ts';
import { accountOf, agentWait, byTurn, problemWait, taskWait } from './waits.ts';

export interface DecideOptions {
  /** A tick lets each agent take one untimed task, and each outage be probed once. A worker does neither. */
  tick?: boolean;
  /** Start this task or none. */
  only?: string;
}

export interface Decision extends Settled {
  /** To start now: at most one per agent, the agent that has waited longest first. */
  starts: Task[];
  /** Every other open task, with what it waits for. */
  waits: { task: Task; wait: Wait }[];
  /** When something next falls due by the clock alone. */
  nextAt?: number;
}

export function decide(before: State, now: number, options: DecideOptions = {}): Decision {
  const settled = settle(before, now, options.tick ?? false);
  const { state } = settled;
  const waits: Decision['waits'] = [];
  const candidates: { task: Task; account: string; lastStartedAt: number }[] = [];
  const running: AgentState[] = [];

  for (const agentState of state.agents) {
    let busy = agentState.tasks.some((task) => task.status === 'in-progress');
    // A damaged file can keep a run's end from being stored. That must not cost other agents a slot.
    const trouble = busy ? problemWait(agentState) : undefined;
    if (busy && !trouble) running.push(agentState);
    const due: Task[] = [];
    for (const task of agentState.tasks.filter(isOpen)) {
      const wait = (task.status === 'in-progress' && trouble) || taskWait(task, state, now);
      if (wait) waits.push({ task, wait });
      else due.push(task);
    }
    for (const task of due.sort(byTurn)) {
      const wait = agentWait(agentState, task, state, now);
      const readiness = wait ? undefined : agentState.readiness();
      if (!readiness || 'problem' in readiness || busy || (options.only && task.id !== options.only)) {
        waits.push({ task, wait: wait ?? { for: 'turn' } });
      } else {
        candidates.push({ task, ...readiness });
        busy = true;
      }
    }
  }

  const inOutage = new Set(state.accounts.filter(({ outage }) => outage).map(({ key }) => key));
  const accountsInUse = new Set(inOutage.size > 0 ? running.map(accountOf) : []);
  const starts: Task[] = [];
  for (const { task, account } of candidates.sort((a, b) => a.lastStartedAt - b.lastStartedAt)) {
    if (inOutage.has(account) && accountsInUse.has(account)) waits.push({ task, wait: { for: 'probe' } });
    else if (running.length + starts.length >= state.config.maxConcurrentRuns)
      waits.push({ task, wait: { for: 'slot' } });
    else {
      starts.push(task);
      accountsInUse.add(account);
    }
  }

  let nextAt = settled.nextAt;
  for (const { wait } of waits) {
    if ('at' in wait && wait.at !== undefined && wait.at > now) nextAt = Math.min(nextAt ?? wait.at, wait.at);
  }
  return { ...settled, starts, waits, nextAt };
}
