// Reads what `decide` needs.

import { hasIdentityBackup, type LostRuns, lostRuns } from '../backup/losses.ts';
import { type Agent, runnerAndModel } from '../core/agent.ts';
import type { Config } from '../core/config.ts';
import { AweekError, FileError } from '../core/errors.ts';
import { catchUp, type Routine } from '../core/recurrence/routine.ts';
import { explainUnknownSpend } from '../core/schedule/explain.ts';
import type { AgentState, Readiness, State } from '../core/schedule/state.ts';
import { toMs } from '../core/time/instant.ts';
import { weekAt } from '../core/time/time.ts';
import type { Environment } from '../files/environment.ts';
import { readConfig } from '../store/config.ts';
import type { Files } from '../store/files.ts';
import { readAccounts } from '../store/records/accounts.ts';
import { type Issue, mapAgents, readStrategy } from '../store/records/agents.ts';
import { readBudgetWeek } from '../store/records/budget-week.ts';
import { readDelegated } from '../store/records/delegated.ts';
import { tasksInReview } from '../store/records/in-review.ts';
import { readMachines } from '../store/records/machines.ts';
import { readRoutines } from '../store/records/routines.ts';
import { runsDuring, runsSinceRetry } from '../store/records/runs.ts';
import { readBudget, readTeamSpend } from '../store/records/spend.ts';
import { readWeek, searchTask } from '../store/records/tasks.ts';
import { readAway, readOwnersLastEdit } from '../store/records/time-off.ts';
import { tasksWithRoom } from '../store/records/week-room.ts';
import { findIdentityFile, type IdentityFile, newIdentityPath, readIdentity } from '../subagents/discovery.ts';
import { routeFor, routesOf } from './routes.ts';

function once<Value>(compute: () => Value): () => Value {
  let box: [Value] | undefined;
  return () => {
    box ??= [compute()];
    return box[0];
  };
}

export function loadState(files: Files, env: Environment, now: number): { state: State; issues: Issue[] } {
  const config = readConfig(files);
  const week = weekAt(now, config.timeZone).key;
  const lost = once(() => lostRuns(files, env, readBudgetWeek(files, config.timeZone, now).start));
  const { results: agents, issues } = mapAgents(files, (agent): AgentState => {
    const current = tasksWithRoom(files, agent.slug, week);
    const inReview = tasksInReview(files, agent.slug).filter(({ id }) => !current.some((task) => task.id === id));
    const tasks = [...current, ...inReview];
    const routines = routinesOf(files, agent.slug, config.timeZone, now);
    return {
      agent,
      tasks,
      routines,
      readiness: once(() => readinessOf(files, env, config, { agent, tasks, lost }, now)),
    };
  });
  const known = once(
    () =>
      new Map<string, ReturnType<State['findTask']>>(
        agents.flatMap(({ tasks }) => tasks.map((task) => [task.id, task])),
      ),
  );
  const findTask: State['findTask'] = (id, agent) => {
    const found = known().get(id) ?? searchTask(files, id, agent);
    known().set(id, found);
    return found;
  };
  const team = once(() => readTeamSpend(files, config.timeZone, now));
  const state: State = {
    config,
    agents,
    accounts: readAccounts(files),
    findTask,
    away: readAway(files),
    fleet: agents.some(({ agent }) => agent.machines) ? { machines: readMachines(files), now } : undefined,
    ownerEditedAt: agents.some(({ agent }) => agent.yieldMinutes) ? readOwnersLastEdit(files) : undefined,
    teamTokens: () => team().tokens,
    teamProblem: once(() => {
      const cause = team().unreadable ?? lost().slugs.map(lost().errorFor).find(Boolean);
      return cause && explainUnknownSpend("The team's", cause);
    }),
    renewsAt: () => readBudgetWeek(files, config.timeZone, now).end,
  };
  return { state, issues };
}

/** Also reads the past weeks that the routines will catch up into, so that a damaged one holds only this agent. */
function routinesOf(files: Files, slug: string, timeZone: string, now: number): Routine[] {
  const routines = readRoutines(files, slug);
  for (const routine of routines) {
    if (toMs(routine.mark.at) >= weekAt(now, timeZone).start) continue;
    for (const { week } of catchUp(routine, timeZone, now).tasks) readWeek(files, slug, week);
  }
  return routines;
}

export function identityFileOf(files: Files, env: Environment, config: Config, agent: Agent): IdentityFile {
  const { runner } = runnerAndModel(agent, config);
  const file = findIdentityFile({ projectDir: files.dir, runner, env }, agent.slug);
  if (file) return file;
  const missing = `The identity file of ${agent.slug} is missing, so it is held.`;
  if (hasIdentityBackup(files, env, agent.slug))
    throw new AweekError('ENO_IDENTITY', `${missing} A backup has it.`, 'aweek restore');
  const message = `${missing} Put ${newIdentityPath(runner, agent.slug)} back, or hire it again under the same slug.`;
  throw new AweekError('ENO_IDENTITY', message, `aweek hire ${agent.slug} --create`);
}

function readinessOf(
  files: Files,
  env: Environment,
  config: Config,
  { agent, tasks, lost }: Pick<AgentState, 'agent' | 'tasks'> & { lost: () => LostRuns },
  now: number,
): Readiness {
  try {
    // Every run needs these, so a damaged one holds the agent instead of failing its tasks one by one.
    readIdentity(identityFileOf(files, env, config, agent));
    const loss = lost().errorFor(agent.slug);
    if (loss) throw loss;
    readStrategy(files, agent.slug);
    readDelegated(files, agent.slug);
    for (const task of tasks)
      if (task.status === 'pending' && (task.tokenLimit ?? agent.taskTokenLimit)) runsSinceRetry(files, task);
    const { flaw, ...route } = routeFor(files, config, agent);
    if (flaw)
      return {
        problem: {
          reason: flaw,
          mend: agent.model ? `aweek agent ${agent.slug} --model default` : 'aweek config model default',
        },
      };
    const lastRun = runsDuring(files, agent.slug, weekAt(now, config.timeZone)).at(-1);
    return {
      budget: readBudget(files, agent, config.timeZone, now),
      ...route,
      routes: (task) =>
        task?.model || agent.fallback || agent.machines ? routesOf(files, config, agent, task) : [route],
      runsOn:
        lastRun && !lastRun.endedAt && (lastRun.fallback || lastRun.machine || agent.machines)
          ? routeFor(
              files,
              config,
              lastRun.fallback ? { ...agent, runner: lastRun.runner, model: lastRun.fallback.model } : agent,
              lastRun.machine,
            )
          : undefined,
      lastStartedAt: lastRun ? toMs(lastRun.startedAt) : 0,
    };
  } catch (error) {
    if (error instanceof FileError)
      return { problem: { reason: `${error.message} ${error.hint}`, mend: 'aweek doctor' } };
    if (error instanceof AweekError) return { problem: { reason: error.message, mend: error.hint } };
    throw error;
  }
}
