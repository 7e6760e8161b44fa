import { type Agent, lowerAccess, runnerAndModel } from '../core/agent.ts';
import type { Config } from '../core/config.ts';
import type { Access } from '../core/fields.ts';
import { type Run, runId } from '../core/outcome/run.ts';
import { HOME } from '../core/schedule/machines.ts';
import type { Route } from '../core/schedule/state.ts';
import { accessLimitOf } from '../core/task/delegation.ts';
import { kindOf } from '../core/task/kinds.ts';
import type { Task } from '../core/task/task.ts';
import { advance } from '../core/task/task-life.ts';
import { inQuotes } from '../core/text/quote.ts';
import { toIso } from '../core/time/instant.ts';
import { localDate } from '../core/time/time.ts';
import type { Environment } from '../files/environment.ts';
import { randomSuffix } from '../files/ids.ts';
import { readConfig } from '../store/config.ts';
import type { Transaction } from '../store/files.ts';
import type { Project } from '../store/project.ts';
import { readAgent } from '../store/records/agents.ts';
import { readMachines } from '../store/records/machines.ts';
import { notify } from '../store/records/notifications.ts';
import { saveRun } from '../store/records/runs.ts';
import { saveTasks } from '../store/records/tasks.ts';
import { describeBilling } from './routes.ts';

/** A task and its run as they were when claimed. Read either again before changing it. */
export interface Claim {
  project: Project;
  tickEnv: Environment;
  config: Config;
  /** With the runner and the model of this run. */
  agent: Agent;
  task: Task;
  run: Run;
}

/** Call it in the transaction that decided to start the task. */
export function claim(
  tx: Transaction,
  project: Project,
  env: Environment,
  due: Task,
  worker: Run['worker'],
  now: number,
  route?: Route,
): Claim {
  const config = readConfig(tx);
  const hired = readAgent(tx, due.agent);
  const agent = route ? { ...hired, runner: route.runner, model: route.model } : hired;
  const { runner, model } = runnerAndModel(agent, config);
  const machine = route?.machine;
  const { maxAccess = 'shell' } = (machine && readMachines(tx).find(({ name }) => name === machine)) || {};
  const fallback = route?.isFallback
    ? { runner, model, billing: describeBilling(tx, agent.slug, { runner, model, machine }) }
    : undefined;
  if (fallback) notifyOfFallback(tx, agent.slug, fallback.billing, localDate(now, config.timeZone), now);
  const run: Run = {
    id: runId(now, randomSuffix().slice(0, 8)),
    agent: agent.slug,
    taskId: due.id,
    title: due.title,
    source: due.source,
    routineId: due.routineId,
    plansWeek: due.plansWeek,
    reviews: due.reviews,
    runner,
    fallback,
    machine,
    ceiling: maxAccess === 'shell' ? undefined : maxAccess,
    access: lowerAccess(accessAtHome(due, agent), maxAccess),
    accessLimit: accessLimitOf(due, agent),
    startedAt: toIso(now),
    spend: [],
    worker,
  };
  const task = advance(due, { type: 'claim', runId: run.id }, now);
  const move = describeMove(due, run);
  if (move) {
    const title = `${agent.slug} starts ${inQuotes(due.title)} afresh`;
    const key = `moved:${due.id}:${due.conversation?.id}:${machine}`;
    notify(tx, { key, kind: 'outage', title, body: move, agent: agent.slug, taskId: due.id }, now);
  }
  saveRun(tx, run);
  saveTasks(tx, [task]);
  return { project, tickEnv: env, config, agent, task, run };
}

/** The level at which the task runs where no machine sets a ceiling. */
export function accessAtHome(task: Task, agent: Agent): Access {
  return [accessLimitOf(task, agent) ?? 'shell', kindOf(task).maxAccess].reduce(lowerAccess, agent.access);
}

/** Set if the run is not on the machine that has the task's conversation. */
export function describeMove({ conversation }: Task, { machine }: Run): string | undefined {
  if (!conversation || conversation.abandoned || conversation.machine === machine) return undefined;
  return `Its conversation is on ${conversation.machine ?? HOME}, which cannot take the task now. It starts afresh on ${machine ?? HOME}, from a summary and the work that has reached the project.`;
}

/** Once a day, since another account now pays. */
function notifyOfFallback(tx: Transaction, agent: string, billing: string, day: string, now: number): void {
  const notice = {
    title: `${agent} uses its fallback`,
    body: `During the outage it runs on ${billing}.`,
    mend: `aweek agent ${agent} --fallback none`,
  };
  notify(tx, { key: `fallback:${agent}:${day}:${billing}`, kind: 'outage', agent, ...notice }, now);
}
