// An agent's own runner and model, and its fallbacks, each with the account that pays for it.

import { type Agent, runnerAndModel } from '../core/agent.ts';
import type { Config } from '../core/config.ts';
import type { RunnerName } from '../core/fields.ts';
import { HOME, machinesOf } from '../core/schedule/machines.ts';
import { modelKey } from '../core/schedule/outage.ts';
import { parseFallback } from '../core/schedule/routes.ts';
import type { Route } from '../core/schedule/state.ts';
import type { Task } from '../core/task/task.ts';
import { digest } from '../files/ids.ts';
import { RUNNERS } from '../runners/descriptions.ts';
import type { Files } from '../store/files.ts';
import { readAgentEnv } from '../store/secrets.ts';

type FullRoute = Route & { runner: RunnerName };

/** With one of these in its `.env`, an agent may find another CLI, another login or another way to its provider. */
const AFFECTS_ACCOUNT = /^(PATH|HOME|XDG_\w+_HOME|(HTTPS?|ALL)_PROXY)$/i;

/** Agents with one key share a runner, a provider and a credential, and so share its outages. */
export function accountKey(files: Files, config: Config, agent: Agent, machine?: string): string {
  const { runner, model } = runnerAndModel(agent, config);
  const { providerOf, variables } = RUNNERS[runner];
  // Another machine has logins and `.env` files of its own, of which home knows nothing.
  if (machine) return `${runner}/${providerOf(model)}/@${machine}`;
  const own = Object.entries(readAgentEnv(files, agent.slug)).filter(
    ([name]) => variables.credentials.test(name) || AFFECTS_ACCOUNT.test(name),
  );
  return `${runner}/${providerOf(model)}/${own.length > 0 ? digest(JSON.stringify(own.sort())) : 'default'}`;
}

/** The keys under which an outage can hold the agent: one for each account, and one for its model on that account. */
export function accountKeys(files: Files, config: Config, agent: Agent): string[] {
  return onEachMachine(files, config, agent).flatMap((route) => [route.account, modelKey(route)]);
}

export function routeFor(files: Files, config: Config, agent: Agent, machine?: string): FullRoute {
  const { runner, model } = runnerAndModel(agent, config);
  return {
    runner,
    model,
    machine,
    account: accountKey(files, config, agent, machine),
    flaw: model && RUNNERS[runner].flawOfModel(model),
  };
}

function onEachMachine(files: Files, config: Config, agent: Agent): FullRoute[] {
  return machinesOf(agent).map((name) => routeFor(files, config, agent, name === HOME ? undefined : name));
}

/** The task's own model comes first. A fallback that names only a runner takes that runner's usual model. */
export function routesOf(files: Files, config: Config, agent: Agent, task?: Task): FullRoute[] {
  const fallbacks = (agent.fallback ?? [])
    .map(parseFallback)
    .flatMap(({ runner = agent.runner, model }) => onEachMachine(files, config, { ...agent, runner, model }))
    .map((route) => ({ ...route, isFallback: true }));
  return [...onEachMachine(files, config, { ...agent, model: task?.model ?? agent.model }), ...fallbacks];
}

/** `OpenCode with openai/gpt-5, billed to …` */
export function describeBilling(
  files: Files,
  slug: string,
  { runner, model, machine }: Pick<FullRoute, 'runner' | 'model' | 'machine'>,
): string {
  const { title, variables, providerOf } = RUNNERS[runner];
  const keys = Object.keys(readAgentEnv(files, slug)).filter((name) => variables.credentials.test(name));
  const provider = model ? ` for ${providerOf(model)}` : '';
  const usual = `the account that ${title} uses${provider} on ${machine ?? 'this machine'}`;
  const payer =
    keys.length > 0 && !machine
      ? `${keys.join(' or ')} in the .env of ${slug} where that applies, and else ${usual}`
      : usual;
  return `${title}${model ? ` with ${model}` : ''}, billed to ${payer}`;
}
