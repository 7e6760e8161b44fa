import { readInbox } from '../../skills/inbox/operations.ts';
import type { Session } from '../session.ts';
import { section } from '../views/prose.ts';
import { runTable } from '../views/runs.ts';
import { taskList } from '../views/tasks.ts';
import { agentHeading, agentStanding, teamLines } from '../views/team.ts';

const RUNS_SHOWN = 5;
const TASKS_SHOWN = 10;

export async function showTeam(cli: Session): Promise<void> {
  const team = await cli.aweek.summary.team();
  const context = { project: cli.project, config: cli.config, env: process.env, now: Date.now() };
  const { items } = await readInbox(context, team.agents);
  cli.show(team, (shown) => teamLines(shown, items.length));
}

export async function showAgent(cli: Session, agent: string): Promise<void> {
  const one = await cli.aweek.summary.agent({ agent });
  const { runs } = await cli.aweek.runs.list({ agent, limit: RUNS_SHOWN });
  cli.show({ ...one, runs }, (shown) => {
    const more = shown.unfinished.length - TASKS_SHOWN;
    const tasks = taskList(shown.unfinished.slice(0, TASKS_SHOWN));
    return [
      agentHeading(shown),
      '',
      agentStanding(shown),
      section('Unfinished', more > 0 ? [tasks, `And ${more} more: see \`aweek why ${agent}\`.`] : tasks),
      section('Latest runs', runs.length > 0 ? [runTable(shown.runs, shown.timeZone)] : []),
    ];
  });
}
