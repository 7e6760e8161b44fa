import type { Agent } from '../core/agent.ts';
import type { Files } from '../store/files.ts';
import { type Issue, mapAgents, readAgent } from '../store/records/agents.ts';

/** Reads the agent that is named, or else the team. A damaged file refuses the one, and is an issue in the other. */
export function mapAgentOrTeam<Result>(
  files: Files,
  slug: string | undefined,
  read: (agent: Agent) => Result,
): { results: Result[]; issues: Issue[] } {
  return slug ? { results: [read(readAgent(files, slug))], issues: [] } : mapAgents(files, read);
}
