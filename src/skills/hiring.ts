import { type Agent, type AgentSettings, DEFAULT_TOKEN_LIMIT, slugFrom } from '../core/agent.ts';
import { invalidInput } from '../core/errors.ts';
import type { RunnerName } from '../core/fields.ts';
import { toIso } from '../core/instant.ts';
import { starterStrategy } from '../core/strategy.ts';
import { readStrategy, writeAgent, writeStrategy } from '../store/agents.ts';
import type { Transaction } from '../store/files.ts';
import { restoreIndex } from '../store/tasks.ts';
import type { Search } from '../subagents/discovery.ts';
import type { Context } from './operation.ts';

export function searchFor({ project, config, env }: Context, runner?: RunnerName): Search {
  return { projectDir: project.dir, runner: runner ?? config.runner, env };
}

export function slugForName(name: string): string {
  const slug = slugFrom(name);
  if (!slug)
    throw invalidInput(
      `No slug can be made from "${name}", which has no Latin letter or digit.`,
      'Give a slug too, such as "writer".',
    );
  return slug;
}

/** Writes a new agent's state, and a plan.md unless it has one. */
export function enrol(tx: Transaction, slug: string, settings: Partial<AgentSettings>, now: number): Agent {
  const { weeklyTokenLimit = DEFAULT_TOKEN_LIMIT, access = 'edit', ...rest } = settings;
  const agent = { slug, hiredAt: toIso(now), weeklyTokenLimit, access, ...rest };
  writeAgent(tx, agent);
  restoreIndex(tx, slug);
  if (!readStrategy(tx, slug)) writeStrategy(tx, slug, starterStrategy(slug));
  return agent;
}
