import { Type } from '@sinclair/typebox';
import { type Budget, shareUsed, WARN_AT } from '../../core/budget/budget.ts';
import { OneOf, Text } from '../../core/fields.ts';
import { findIdentityFile, readIdentity } from '../../subagents/discovery.ts';
import { searchFor } from '../hire/hiring.ts';
import { type Context, operation } from '../operation.ts';
import { AGENT_STATES, type AgentSummary, readRoster } from '../summary/roster.ts';

const STANDINGS = {
  under: (budget: Budget): boolean => shareUsed(budget) < 1,
  near: (budget: Budget): boolean => shareUsed(budget) >= WARN_AT && shareUsed(budget) < 1,
  over: (budget: Budget): boolean => shareUsed(budget) >= 1,
  'no-limit': (budget: Budget): boolean => budget.limit === 0 && budget.usdLimit === 0,
};

/** Letter case and Latin accents make no difference. */
function folded(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase();
}

function holdsAll(words: string, ...texts: string[]): boolean {
  const text = folded(texts.join('\n'));
  return folded(words)
    .split(/[\s,.;]+/)
    .every((word) => text.includes(word));
}

/** An agent that is held has no identity that can be read. */
function personaOf({ slug, runner, state }: AgentSummary, context: Context): string {
  const file = state === 'held' ? undefined : findIdentityFile(searchFor(context, runner), slug);
  return file ? readIdentity(file).systemPrompt : '';
}

export const operations = {
  find: operation({
    summary: 'Finds the agents that match every filter given, and returns their slugs',
    effect: 'read',
    input: {
      role: Type.Optional(Text(200, 'Words that are all in its slug or description')),
      keyword: Type.Optional(Text(200, 'Words that are all in its slug, description or system prompt')),
      status: Type.Optional(
        Type.Array(OneOf(['active', ...AGENT_STATES]), {
          minItems: 1,
          description: 'Any of these; active is running or idle',
        }),
      ),
      budget: Type.Optional(
        OneOf(['under', 'near', 'over', 'no-limit'], { description: 'under has some left; near has used 80% or more' }),
      ),
    },
    handler({ role, keyword, status, budget }, context) {
      const states = status?.flatMap((word) => (word === 'active' ? ['running', 'idle'] : word));
      const { agents, issues } = readRoster(context);
      const found = agents.filter(
        (agent) =>
          (!states || states.includes(agent.state)) &&
          (!budget || STANDINGS[budget](agent.budget)) &&
          (!role || holdsAll(role, agent.slug, agent.description)) &&
          (!keyword || holdsAll(keyword, agent.slug, agent.description, personaOf(agent, context))),
      );
      return { slugs: found.map(({ slug }) => slug), agents: found, issues };
    },
  }),
};
