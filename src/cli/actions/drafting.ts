import { AweekError } from '../../core/errors.ts';
import type { Session } from '../session.ts';
import { print } from '../terminal.ts';
import { parseWeek } from '../typed.ts';
import { Follower, followTask } from './follow.ts';
import { showPlan } from './plan.ts';

export async function draft(cli: Session, agent: string, options: { week?: string }): Promise<void> {
  const week = parseWeek(options.week ?? 'next', cli.config.timeZone);
  const started = await cli.aweek.planning.draft({ agent, week });
  const follower = cli.options.json ? undefined : new Follower(cli);
  const { task, why } = await followTask(
    cli,
    started.task,
    follower,
    ({ task: { status, waitsFor } }) => status === 'in-progress' || (status === 'pending' && !waitsFor),
  );
  if (task.status !== 'completed') throw new AweekError('ENO_DRAFT', why.reason, `See \`aweek why ${task.id}\`.`);
  if (!cli.options.json) print('');
  await showPlan(cli, agent, { week });
}

export async function applyEdits(cli: Session, agent: string, options: { week?: string }): Promise<void> {
  const week = options.week && parseWeek(options.week, cli.config.timeZone);
  const result = await cli.confirming((confirmed) => cli.aweek.planning.applyEdits({ agent, week, confirmed }));
  cli.show(result, ({ diff }) => [diff, `Saved the strategy of ${agent}. Its next run reads it.`]);
}
