// An agent's own runner and model, and its fallbacks, each with the account that pays for it.
import { type Agent, runnerAndModel } from '../core/agent.ts';
import type { Config } from '../core/config.ts';
import type { RunnerName } from '../core/fields.ts';
import { modelKey } from '../core/schedule/outage.ts';
import { parseFallback } from '../core/schedule/routes.ts';
import type { Route } from '../core/schedule/state.ts';
import type { Task } from '../core/task/task.ts';
import { digest } from '../files/ids.ts';
import { RUNNERS } from '../runners/descriptions.ts';
import type { Files } from '../store/files.ts';
import { readAgentEnv } from '../store/secrets.ts';

/** With one of these in its `.env`, an agent may find another CLI, another login or another way to its provider. */
const OWN_SURROUNDINGS = /^(PATH|HOME|XDG_\w+_HOME|(HTTPS?|ALL)_PROXY)$/i;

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

export function routeFor(files: Files, config: Config, agent: Agent): Route & { runner: RunnerName } {
  const { runner, model } = runnerAndModel(agent, config);
  return {
    runner,
    model,
    account: accountKey(files, config, agent),
    flaw: model && RUNNERS[runner].flawOfModel(model),
  };
}

/** The task's own route comes first. A fallback that names only a runner takes that runner's usual model. */
export function routesOf(files: Files, config: Config, agent: Agent, task?: Task): (Route & { runner: RunnerName })[] {
  const fallbacks = (agent.fallback ?? []).map(parseFallback).map(({ runner = agent.runner, model }) => ({
    ...routeFor(files, config, { ...agent, runner, model }),
    isFallback: true,
  }));
  return [routeFor(files, config, { ...agent, model: task?.model ?? agent.model }), ...fallbacks];
}

/** `OpenCode with openai/gpt-5, billed to …` */
export function describeBilling(
  files: Files,
  slug: string,
  { runner, model }: { runner: RunnerName; model?: string },
): string {
  const { title, variables, providerOf } = RUNNERS[runner];
  const keys = Object.keys(readAgentEnv(files, slug)).filter((name) => variables.credentials.test(name));
  const provider = model ? ` for ${providerOf(model)}` : '';
  const usual = `the account that ${title} uses${provider} on this machine`;
  const payer =
    keys.length > 0 ? `${keys.join(' or ')} in the .env of ${slug} where that applies, and else ${usual}` : usual;
  return `${title}${model ? ` with ${model}` : ''}, billed to ${payer}`;
}
