import type { Operations } from '../../skills/registry.ts';
import { table } from '../layout.ts';
import type { Session } from '../session.ts';
import { warn } from '../terminal.ts';
import { budgetCell, issueLines } from '../views/prose.ts';
import { stateOf } from '../views/team.ts';

type Filters = Parameters<Operations['query']['find']>[0];

export async function query(cli: Session, { slugs, ...filters }: Filters & { slugs?: boolean }): Promise<void> {
  cli.show(await cli.aweek.query.find(filters), ({ agents, issues }) => {
    if (slugs) {
      for (const { message } of issues) warn(message);
      return agents.map(({ slug }) => slug);
    }
    const rows = agents.map((agent) => [agent.slug, stateOf(agent), budgetCell(agent.budget), agent.description]);
    return [
      rows.length > 0 ? table(['Agent', 'State', 'Budget', 'Role'], rows, { keep: [0] }) : 'No agent matches.',
      issueLines(issues),
    ];
  });
}
