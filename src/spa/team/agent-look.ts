import type { AgentSummary } from '../api-types.ts';
import { AGENT_LOOKS, type Look } from '../ui/status.tsx';

/** An agent that the team limit stops may have most of its own budget left. */
export function agentLook({ state, waitsFor }: Pick<AgentSummary, 'state' | 'waitsFor'>): Look {
  const look = AGENT_LOOKS[state];
  return state === 'out-of-budget' && waitsFor === 'team-budget' ? { ...look, label: 'Team limit' } : look;
}
