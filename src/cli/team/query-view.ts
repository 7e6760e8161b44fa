import type { ResultOf } from '../../skills/registry.ts';
import { table } from '../layout.ts';
import { type Lines, warn } from '../terminal.ts';
import { budgetCell, issueLines } from '../views/prose.ts';
import { stateOf } from '../views/team.ts';

type Matches = ResultOf<'query', 'find'>;

export function matchTable({ agents, issues }: Matches): Lines {
  const rows = agents.map((agent) => [agent.slug, stateOf(agent), budgetCell(agent.budget), agent.description]);
  return [
    rows.length > 0 ? table(['Agent', 'State', 'Budget', 'Role'], rows, { keep: [0] }) : 'No agent matches.',
    issueLines(issues),
  ];
}

/** A script reads these, so unreadable files are reported on stderr. */
export function slugLines({ agents, issues }: Matches): Lines {
  for (const { message } of issues) warn(message);
  return agents.map(({ slug }) => slug);
}
