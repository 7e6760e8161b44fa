// What is due, and why. The tick, workers, `aweek why`, dry runs and simulations all call this one function.

import { isOpen, type Task } from '../task/task.ts';
import { awayUntil } from './away.ts';
import type { Wait } from './explain.ts';
import { HOME, slotsOn } from './machines.ts';
import { type Account, type Witness, workOf } from './outage.ts';
import { outageOn, routeOf } from './routes.ts';
import { type Settled, settle } from './settle.ts';
import type { AgentState, Route, State } from './state.ts';
import { accountInOutage, agentWait, byTurn, problemWait, taskWait } from './waits.ts';

export interface DecideOptions {
  /** A tick lets each agent take one untimed task, and each outage be probed once. A worker does neither. */
  tick?: boolean;
  /** Start this task, its review or none. */
  only?: string;
}

export interface Decision extends Settled {
  /** To start now: at most one per agent, the agent that has waited longest first. */
  starts: Task[];
  /** By the id of each task that starts, where and on what it runs. */
  routes: Map<string, Route>;
  /** Every other open task, with what it waits for. */
  waits: { task: Task; wait: Wait }[];
  /** When something next falls due by the clock alone. */
  nextAt?: number;
}

interface Candidate {
  task: Task;
  agentState: AgentState;
  lastStartedAt: number;
  /** The account whose outage this run would probe. */
  probes?: Account;
}

/** A sort key: whoever has not probed the outage comes first, and whoever probed it most recently comes last. */
function lastProbe(account: Account | undefined, matches: (probe: Witness) => boolean): number {
  return account?.outage?.probes?.findLastIndex(matches) ?? -1;
}

export function decide(before: State, now: number, options: DecideOptions = {}): Decision {
  const settled = settle(before, now, options.tick ?? false);
  const { state } = settled;
  const waits: Decision['waits'] = [];
  const candidates: Candidate[] = [];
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
    // Only a refusal can be caused by the task itself, so only then do an agent's tasks take turns to probe.
    const tried = (task: Task): number => {
      const probes = accountInOutage(agentState, state, task);
      const isOwn = (probe: Witness): boolean =>
        workOf(probe) === workOf({ taskId: task.id, routineId: task.routineId });
      return probes?.outage?.cause === 'refused' ? lastProbe(probes, isOwn) : 0;
    };
    for (const task of due.sort((a, b) => tried(a) - tried(b) || byTurn(a, b))) {
      const wait = agentWait(agentState, task, state, now);
      const readiness = wait ? undefined : agentState.readiness();
      if (
        !readiness ||
        'problem' in readiness ||
        busy ||
        (options.only && ![task.id, task.reviews?.id].includes(options.only))
      ) {
        waits.push({ task, wait: wait ?? { for: 'turn' } });
      } else {
        candidates.push({
          task,
          agentState,
          lastStartedAt: readiness.lastStartedAt,
          probes: accountInOutage(agentState, state, task),
        });
        busy = true;
      }
    }
  }

  const inProgress = ({ tasks }: AgentState): Task | undefined => tasks.find(({ status }) => status === 'in-progress');
  const taken = running.flatMap((agentState) => routeOf(agentState, state, inProgress(agentState)) ?? []);
  const hasRoom = ({ machine }: Route): boolean =>
    taken.filter((route) => route.machine === machine).length < slotsOn(machine ?? HOME, state);
  const turnOf = ({ task, probes }: Candidate): number => lastProbe(probes, ({ agent }) => agent === task.agent);
  const starts: Task[] = [];
  const routes: Decision['routes'] = new Map();
  for (const { task, agentState } of candidates.sort(
    (a, b) => turnOf(a) - turnOf(b) || a.lastStartedAt - b.lastStartedAt,
  )) {
    const route = routeOf(agentState, state, task, hasRoom);
    const probes = route && outageOn(route, state);
    if (probes && taken.some((other) => outageOn(other, state) === probes))
      waits.push({ task, wait: { for: 'probe' } });
    else if (!route || !hasRoom(route)) waits.push({ task, wait: { for: 'slot' } });
    else {
      starts.push(task);
      routes.set(task.id, route);
      taken.push(route);
    }
  }

  const backAt = awayUntil(state.away, now);
  let nextAt = backAt ? Math.min(settled.nextAt ?? backAt, backAt) : settled.nextAt;
  for (const { wait } of waits) {
    if ('at' in wait && wait.at !== undefined && wait.at > now) nextAt = Math.min(nextAt ?? wait.at, wait.at);
  }
  return { ...settled, starts, routes, waits, nextAt };
}
