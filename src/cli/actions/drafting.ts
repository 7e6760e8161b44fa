import type { Session } from '../session.ts';
import { print } from '../terminal.ts';
import { parseWeek } from '../typed.ts';
import { showPlan } from './plan.ts';
import { seeThrough, showEnding } from './run.ts';

export async function draft(cli: Session, agent: string, options: { week?: string }): Promise<void> {
  const week = parseWeek(options.week ?? 'next', cli.config.timeZone);
  const shown = await seeThrough(cli, agent, () => cli.aweek.planning.draft({ agent, week }));
  if (shown.task.status !== 'completed') return showEnding(cli, shown);
  if (!cli.options.json) print('');
  await showPlan(cli, agent, { week });
}

export async function applyEdits(cli: Session, agent: string, options: { week?: string }): Promise<void> {
  const week = options.week && parseWeek(options.week, cli.config.timeZone);
  const result = await cli.confirming((confirmed) => cli.aweek.planning.applyEdits({ agent, week, confirmed }));
  cli.show(result, ({ diff }) => [diff, `Saved the strategy of ${agent}. Its next run reads it.`]);
}
