import { runnerAndModel } from '../../core/agent.ts';
import { identityFileOf } from '../../heartbeat/state.ts';
import { RUNNERS } from '../../runners/descriptions.ts';
import type { Warning } from '../../service/job.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { readAgentEnv } from '../../store/secrets.ts';
import { readIdentity } from '../../subagents/discovery.ts';
import type { Context } from '../operation.ts';

const WORKS_FROM_THE_WEB = /\b(web (pages?|search\w*)|the (web|internet)|online|research(es|er)?)\b/i;

/** For the agents, of those named or of all, whose identity speaks of research and whose runs cannot search the web. */
export function webSearchWarnings({ project, config, env }: Context, slugs?: readonly string[]): Warning[] {
  if (config.webSearch) return [];
  const { results } = mapAgents(project, (agent) => {
    const { runner, model } = runnerAndModel(agent, config);
    const { title, searchesWeb } = RUNNERS[runner];
    if (slugs?.includes(agent.slug) === false || searchesWeb(model, { ...env, ...readAgentEnv(project, agent.slug) }))
      return [];
    const { description, systemPrompt } = readIdentity(identityFileOf(project, env, config, agent));
    return WORKS_FROM_THE_WEB.test(`${description} ${systemPrompt}`) ? [{ slug: agent.slug, title }] : [];
  });
  const lacking = results.flat();
  if (!lacking[0]) return [];
  const names = lacking.map(({ slug }) => slug).join(', ');
  return [
    {
      message: `${names} can open web pages, but has no web search in ${lacking[0].title} unless you have set one up there.`,
      mend: 'Run `aweek config webSearch true`. Searches then go to a search service that the CLI chooses.',
    },
  ];
}

export function warningsOnHiring(context: Context, slugs: readonly string[]): { warnings?: Warning[] } {
  const warnings = webSearchWarnings(context, slugs);
  return warnings.length > 0 ? { warnings } : {};
}
