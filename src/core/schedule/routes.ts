// Which machine, runner, model and account a task runs on: its own, or during an outage the first fallback that works.
import { RUNNER_NAMES, type RunnerName } from '../fields.ts';
import type { Task } from '../task/task.ts';
import { toMs } from '../time/instant.ts';
import { HOME, placesFor } from './machines.ts';
import { type Account, modelKey, type QuotaWindow } from './outage.ts';
import type { AgentState, Route, State } from './state.ts';

/** `opencode`, `haiku` or `opencode:openai/gpt-5`. A model's own name may hold a colon too. */
export function parseFallback(entry: string): { runner?: RunnerName; model?: string } {
  const [first = '', ...rest] = entry.trim().split(':');
  const runner = RUNNER_NAMES.find((name) => name === first.toLowerCase());
  return runner ? { runner, model: rest.join(':').trim() || undefined } : { model: entry.trim() };
}

/** The route's account, or its share for the route's model, whichever is out. One that cannot be probed comes first. */
export function outageOn(route: Route, { accounts }: Pick<State, 'accounts'>): Account | undefined {
  const own = accounts.filter(({ key, outage }) => outage && (key === route.account || key === modelKey(route)));
  return own.find(({ outage }) => !outage?.mayProbe) ?? own[0];
}

/** When the last of the windows that have reached the owner's share resets. Undefined while there is room. */
export function reservedUntil(
  windows: readonly QuotaWindow[] = [],
  reserveQuota: number,
  now: number,
): number | undefined {
  const full = windows.filter(
    ({ utilization, resetsAt }) => Math.round(utilization * 100) >= 100 - reserveQuota && toMs(resetsAt) > now,
  );
  return reserveQuota > 0 && full.length > 0 ? Math.max(...full.map(({ resetsAt }) => toMs(resetsAt))) : undefined;
}

/**
 * Its own model on the first machine that can run it, and a fallback only if none can. A route is tried again whenever
 * its outage may be probed, which costs nothing. With every route out, it waits for its own. Undefined if the agent
 * cannot work at all.
 */
export function routeOf(
  agentState: AgentState,
  state: State,
  task?: Task,
  hasRoom: (route: Route) => boolean = () => true,
): Route | undefined {
  const readiness = agentState.readiness();
  if ('problem' in readiness) return undefined;
  if (task?.status === 'in-progress' && readiness.runsOn) return readiness.runsOn;
  const all = readiness.routes?.(task) ?? [readiness];
  const places = placesFor(agentState.agent, state, task);
  const routes = Array.isArray(places) ? all.filter(({ machine = HOME }) => places.includes(machine)) : all;
  const open = routes.filter(
    (route) => !(route.isFallback && route.flaw) && outageOn(route, state)?.outage?.mayProbe !== false,
  );
  const best = open.filter(({ runner, model }) => runner === open[0]?.runner && model === open[0]?.model);
  const unreserved = best.filter((route) => !isReserved(route, state, task));
  return unreserved.find(hasRoom) ?? unreserved[0] ?? best[0] ?? routes[0];
}

function isReserved({ account }: Route, { accounts, config, fleet }: State, task?: Task): boolean {
  if (!fleet || task?.priority === 'critical') return false;
  return (
    reservedUntil(accounts.find(({ key }) => key === account)?.quota, config.reserveQuota, fleet.now) !== undefined
  );
}
