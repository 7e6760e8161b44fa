// Reads what `decide` needs.

import { hasIdentityBackup, type LostRuns, lostRuns } from '../backup/losses.ts';
import { type Agent, runnerAndModel } from '../core/agent.ts';
import type { Config } from '../core/config.ts';
import { AweekError, FileError } from '../core/errors.ts';
import { catchUp, type Routine } from '../core/recurrence/routine.ts';
import { explainUnknownSpend } from '../core/schedule/explain.ts';
import { modelKey } from '../core/schedule/outage.ts';
import type { AgentState, Readiness, State } from '../core/schedule/state.ts';
import { toMs } from '../core/time/instant.ts';
import { weekAt } from '../core/time/time.ts';
import type { Environment } from '../files/environment.ts';
import { digest } from '../files/ids.ts';
import { RUNNERS } from '../runners/descriptions.ts';
import { readConfig } from '../store/config.ts';
import type { Files } from '../store/files.ts';
import { readAccounts } from '../store/records/accounts.ts';
import { type Issue, mapAgents, readStrategy } from '../store/records/agents.ts';
import { readBudgetWeek } from '../store/records/budget-week.ts';
import { readDelegated } from '../store/records/delegated.ts';
import { tasksInReview } from '../store/records/in-review.ts';
import { readRoutines } from '../store/records/routines.ts';
import { runsDuring, runsSinceRetry } from '../store/records/runs.ts';
import { readBudget, readTeamSpend } from '../store/records/spend.ts';
import { readWeek, searchTask } from '../store/records/tasks.ts';
import { tasksWithRoom } from '../store/records/week-room.ts';
import { readAgentEnv } from '../store/secrets.ts';
import { findIdentityFile, type IdentityFile, newIdentityPath, readIdentity } from '../subagents/discovery.ts';

/** With one of these in its `.env`, an agent may find another CLI, another login or another way to its provider. */
const OWN_SURROUNDINGS = /^(PATH|HOME|XDG_\w+_HOME|(HTTPS?|ALL)_PROXY)$/i;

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
    teamTokens: () => team().tokens,
    teamProblem: once(() => {
      const cause = team().unreadable ?? lost().slugs.map(lost().errorFor).find(Boolean);
      return cause && explainUnknownSpend("The team's", cause);
    }),
    renewsAt: () => readBudgetWeek(files, config.timeZone, now).end,
  };
  return { state, issues };
}

/** Also reads the past weeks into which they catch up: a damaged one would otherwise fail the whole tick's write. */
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

/** Agents with one key share a runner, a provider and a credential, and so share its outages. */
export function accountKey(files: Files, config: Config, agent: Agent): string {
  const { runner, model } = runnerAndModel(agent, config);
  const { providerOf, variables } = RUNNERS[runner];
  const own = Object.entries(readAgentEnv(files, agent.slug)).filter(
    ([name]) => variables.credentials.test(name) || OWN_SURROUNDINGS.test(name),
  );
  return `${runner}/${providerOf(model)}/${own.length > 0 ? digest(JSON.stringify(own.sort())) : 'default'}`;
}

/** The keys under which an outage can hold the agent: its account's, and that of the account's share for its model. */
export function accountKeys(files: Files, config: Config, agent: Agent): string[] {
  const account = accountKey(files, config, agent);
  return [account, modelKey({ account, model: runnerAndModel(agent, config).model })];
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
    const { runner, model } = runnerAndModel(agent, config);
    const flaw = model && RUNNERS[runner].flawOfModel(model);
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
      account: accountKey(files, config, agent),
      model,
      lastStartedAt: lastRun ? toMs(lastRun.startedAt) : 0,
    };
  } catch (error) {
    if (error instanceof FileError)
      return { problem: { reason: `${error.message} ${error.hint}`, mend: 'aweek doctor' } };
    if (error instanceof AweekError) return { problem: { reason: error.message, mend: error.hint } };
    throw error;
  }
}
