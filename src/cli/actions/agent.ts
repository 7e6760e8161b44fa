import { invalidInput } from '../../core/errors.ts';
import type { Access, RunnerName } from '../../core/fields.ts';
import { agentName } from '../define.ts';
import type { Session } from '../session.ts';
import { parseDollars, parseTokens } from '../typed.ts';
import { agentHeading, agentSettings } from '../views/team.ts';
import { given, isolationOf } from './work.ts';

interface AgentOptions {
  access?: Access;
  allow?: string[];
  deny?: string[];
  drop?: string[];
  trust?: string[];
  untrust?: string[];
  runner?: RunnerName | 'default';
  model?: string;
  budget?: string;
  usdBudget?: string;
  taskBudget?: string;
  worktree?: boolean;
  planning?: boolean;
  autoApprove?: boolean;
}

/** The list with items added and taken off: undefined when that changes nothing, and null when it is left empty. */
function amended(stored: string[] = [], added: string[] = [], dropped: string[] = []): string[] | null | undefined {
  const list = [...new Set([...stored, ...added])].filter((item) => !dropped.includes(item));
  if (list.length === stored.length && list.every((item, at) => item === stored[at])) return undefined;
  return list.length > 0 ? list : null;
}

function refuseUnlisted(items: string[] | undefined, listed: string[], agent: string): void {
  const unknown = items?.find((item) => !listed.includes(item));
  if (unknown !== undefined)
    throw invalidInput(`"${unknown}" is not on that list of ${agent}.`, `See its lists with \`aweek agent ${agent}\`.`);
}

async function configure(cli: Session, agent: string, options: AgentOptions): Promise<void> {
  const { allow = [], deny = [], trusts = [] } = (await cli.aweek.summary.agent({ agent })).settings;
  const untrusted = options.untrust?.map(agentName);
  refuseUnlisted(options.drop, [...allow, ...deny], agent);
  refuseUnlisted(untrusted, trusts, agent);
  const changes = {
    access: options.access,
    allow: amended(allow, options.allow, options.drop),
    deny: amended(deny, options.deny, options.drop),
    trusts: amended(trusts, options.trust?.map(agentName), untrusted),
    runner: options.runner === 'default' ? null : options.runner,
    model: given(options.model?.trim(), (model) => (model.toLowerCase() === 'default' ? null : model)),
    weeklyTokenLimit: given(options.budget, parseTokens),
    weeklyUsdLimit: given(options.usdBudget, (typed) => parseDollars(typed) || null),
    taskTokenLimit: given(options.taskBudget, (typed) => parseTokens(typed) || null),
    isolation: given(options.worktree, isolationOf),
    planning: options.planning,
    autoApprove: options.autoApprove,
  };
  await cli.confirming((confirmed) => cli.aweek.manage.configure({ agent, ...changes, confirmed }));
}

export async function agent(cli: Session, slug: string, options: AgentOptions): Promise<void> {
  const changing = Object.keys(options).length > 0;
  if (changing) await configure(cli, slug, options);
  cli.show(await cli.aweek.summary.agent({ agent: slug }), (shown) => [
    agentHeading(shown),
    '',
    agentSettings(shown),
    changing && ['', 'Saved. It holds from the next run on.'],
  ]);
}
