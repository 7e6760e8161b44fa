import { CommanderError } from '@commander-js/extra-typings';
import { invalidInput } from '../../core/errors.ts';
import { plural } from '../../core/text/text.ts';
import type { Session } from '../session.ts';
import { parseTime, resolved } from '../typed.ts';
import { issueLines, nextStep, paragraph } from '../views/prose.ts';
import { pausedLines, resumedLines } from './manage-view.ts';

/** The agent, or undefined for all. */
function chosen(command: string, agent: string | undefined, all: boolean | undefined): string | undefined {
  if (agent && all)
    throw invalidInput('Name an agent or give --all, but not both.', `For one agent: \`aweek ${command} ${agent}\`.`);
  if (!agent && !all) throw new CommanderError(1, 'aweek.missingAgent', 'name an agent, or give --all');
  return agent;
}

const listed = (slugs: string[]): string => (slugs.length > 10 ? plural(slugs.length, 'agent') : slugs.join(', '));

export async function pause(
  cli: Session,
  named: string | undefined,
  options: { all?: boolean; reason?: string; until?: string },
): Promise<void> {
  const agent = chosen('pause', named, options.all);
  const { timeZone } = cli.config;
  const until = options.until === undefined ? undefined : parseTime(options.until, timeZone);
  const [input, end] = [{ reason: options.reason, until }, until && resolved(until, timeZone)];
  if (agent) return cli.show(await cli.aweek.manage.pause({ agent, ...input }), () => pausedLines(agent, end));
  cli.show(await cli.aweek.manage.pauseAll(input), ({ agents, issues }) => [
    paragraph(
      agents.length > 0
        ? `Paused ${listed(agents)}${end ? ` until ${end}` : ''}. Runs in progress continue.`
        : 'Every agent is paused already.',
    ),
    nextStep('aweek resume --all'),
    issueLines(issues),
  ]);
}

export async function resume(cli: Session, named: string | undefined, all: boolean | undefined): Promise<void> {
  const agent = chosen('resume', named, all);
  if (agent) return cli.show(await cli.aweek.manage.resume({ agent }), (result) => resumedLines(cli, agent, result));
  cli.show(await cli.aweek.manage.resumeAll(), ({ agents, issues }) => [
    paragraph(agents.length > 0 ? `Resumed ${listed(agents)}.` : 'No agent was paused.'),
    issueLines(issues),
  ]);
}

export async function away(cli: Session, { until, end }: { until?: string; end?: boolean }): Promise<void> {
  const { timeZone } = cli.config;
  const standing = (at: string | undefined): string => `You are away until ${resolved(at ?? '', timeZone)}.`;
  if (until === undefined && !end) {
    const { away } = await cli.aweek.summary.team();
    return cli.show({ away: away !== undefined, until: away?.until }, () =>
      away
        ? [standing(away.until), nextStep('aweek away --end')]
        : ['You are not away.', nextStep('aweek away --until "next mon"')],
    );
  }
  const result = await cli.aweek.manage.away({ until: until === undefined ? null : parseTime(until, timeZone) });
  cli.show(result, (shown) =>
    shown.away
      ? [
          paragraph(
            `${standing(shown.until)} Nothing scheduled starts before then; runs in progress continue. To come back early:`,
          ),
          nextStep('aweek away --end'),
        ]
      : shown.wasAway
        ? 'Welcome back. The team works again.'
        : 'You were not away.',
  );
}
