// What caps the team's week, and how much of that is used.
import type { Team } from '../api-types.ts';
import { leftOut } from '../team/left-out.ts';
import { combinedLimit, sum, TOKENS, type Unit } from './amounts.ts';

/** The sum of the agents' limits is unknown while one of them cannot be read. 0 stands for none. */
function limitsOf(team: Team, unit: Unit): { agents: number[]; team: number } {
  const agents = leftOut(team).length > 0 ? [0] : team.agents.map(({ budget }) => budget[unit.limit]);
  return { agents, team: unit === TOKENS ? (team.teamBudget?.limit ?? 0) : 0 };
}

export function weeklyLimit(team: Team, unit: Unit): number {
  const limits = limitsOf(team, unit);
  return combinedLimit(limits.agents, limits.team);
}

/** Of the limit that leaves the least room. The team's counts the whole week, and an agent's counts from its top-up. */
export function describeShare(team: Team, unit: Unit): string {
  if (team.spent.partial) return 'Without the files that cannot be read';
  const limits = limitsOf(team, unit);
  const toppedUp = team.agents.some(({ budget }) => budget.toppedUpAt);
  const [tightest] = [
    { name: 'the team limit', limit: limits.team, used: team.spent.tokens, since: '' },
    {
      name: "the agents' limits",
      limit: combinedLimit(limits.agents),
      used: sum(team.agents.map(({ budget }) => budget[unit.used])),
      since: toppedUp ? ', since the top-up' : '',
    },
  ]
    .filter(({ limit }) => limit > 0)
    .sort((a, b) => a.limit - a.used - (b.limit - b.used));
  if (tightest) {
    const { name, limit, used, since } = tightest;
    return `${Math.round((used / limit) * 100)}% of ${name}, ${unit.format(limit)}${since}`;
  }
  const unread = leftOut(team);
  return unread.length > 0 ? `The limit is unknown without ${unread.join(', ')}` : 'No limit covers the whole team';
}
