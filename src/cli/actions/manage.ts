import { describeBudget } from '../../core/budget/budget.ts';
import { formatTokens } from '../../core/budget/usage.ts';
import { plural } from '../../core/text/text.ts';
import { agentSlugs, readAgent } from '../../store/records/agents.ts';
import type { Session } from '../session.ts';
import { dim, yellow } from '../terminal.ts';
import { parseTokens } from '../typed.ts';
import { explanation, nextStep, paragraph } from '../views/prose.ts';
import { heartbeatWarning } from './heartbeat-warning.ts';
import { given } from './work.ts';

export async function pause(cli: Session, agent: string, { reason }: { reason?: string }): Promise<void> {
  cli.show(await cli.aweek.manage.pause({ agent, reason }), () => [
    paragraph(`Paused ${agent}. It starts nothing new; a run that is under way goes on.`),
    nextStep(`aweek resume ${agent}`),
  ]);
}

export async function resume(cli: Session, agent: string): Promise<void> {
  cli.show(await cli.aweek.manage.resume({ agent }), ({ paused, budget }) => [
    `Resumed ${agent}.`,
    paused
      ? explanation({ reason: `But it has used ${describeBudget(budget)}.`, mend: `aweek top-up ${agent}` }, '', yellow)
      : heartbeatWarning(cli),
  ]);
}

export async function topUp(cli: Session, agent: string, options: { budget?: string }): Promise<void> {
  const weeklyTokenLimit = given(options.budget, parseTokens);
  const { budget } = await cli.aweek.summary.agent({ agent });
  const limit = weeklyTokenLimit ?? budget.limit;
  const room = limit > 0 ? `${formatTokens(limit)} more tokens this week` : 'without a limit on tokens';
  const confirmed = await cli.confirm(`${agent} has used ${describeBudget(budget)}. This lets it spend ${room}.`);
  cli.show(await cli.aweek.manage.topUp({ agent, weeklyTokenLimit, confirmed }), (result) => [
    paragraph(`Topped up ${agent}: it may spend ${room}.`),
    result.paused && explanation({ reason: 'It is still paused.', mend: `aweek resume ${agent}` }, '', yellow),
  ]);
}

export async function remove(cli: Session, agent: string, { identity }: { identity?: boolean }): Promise<void> {
  // An unknown name is refused before the question, while an agent whose file is damaged can still be deleted.
  if (cli.config && !agentSlugs(cli.project).includes(agent)) readAgent(cli.project, agent);
  const also = identity ? ', and its identity file' : '';
  const confirmed = await cli.confirm(`This deletes ${agent} with its plans, runs, memory and deliverables${also}.`);
  const result = await cli.progress(`Deleting ${agent}`, () =>
    cli.aweek.manage.delete({ agent, deleteIdentity: identity, confirmed }),
  );
  cli.show(result, ({ returned, identity: file }) => [
    `Deleted ${agent}.`,
    returned.length > 0 && `${plural(returned.length, 'task')} in its inbox came back undone.`,
    identity && file?.scope === 'user' && yellow('Its identity file serves all your projects, so it stays.'),
    file && dim(`${file.deleted ? 'Deleted' : 'Kept'}: ${file.path}`),
  ]);
}
