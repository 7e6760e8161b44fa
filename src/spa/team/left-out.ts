import type { Team } from '../api-types.ts';

/** The agents that a damaged file keeps out of the team's list, and so out of any sum over it. */
export function leftOut({ agents, issues }: Team): string[] {
  const named = new Set(issues.flatMap(({ agent }) => agent ?? []));
  return [...named].filter((slug) => !agents.some((agent) => agent.slug === slug));
}
