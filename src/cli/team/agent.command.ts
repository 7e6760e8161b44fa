import { invalidInput } from '../../core/errors.ts';
import type { Warning } from '../../service/job.ts';
import { RUNNER_NAMES } from '../choices.ts';
import { agentArgument, agentName, choice, examples, type OptionsOf, repeated, withSession } from '../define.ts';
import { given, isNone, isolationOf } from '../given.ts';
import type { Program } from '../global-options.ts';
import type { Session } from '../session.ts';
import { accessOption, budgetOption } from './options.ts';

/** The list with items added and taken off: undefined when that changes nothing, and null when it is left empty. */
function amended(stored: string[] = [], added: string[] = [], dropped: string[] = []): string[] | null | undefined {
  const list = [...stored.filter((item) => !added.includes(item)), ...new Set(added)].filter(
    (item) => !dropped.includes(item),
  );
  if (list.length === stored.length && list.every((item, at) => item === stored[at])) return undefined;
  return list.length > 0 ? list : null;
}

function refuseUnlisted(items: string[] | undefined, listed: string[], agent: string): void {
  const unknown = items?.find((item) => !listed.includes(item));
  if (unknown !== undefined)
    throw invalidInput(`"${unknown}" is not on that list of ${agent}.`, `See its lists with \`aweek agent ${agent}\`.`);
}

function declareAgent(program: Program) {
  return program
    .command('agent')
    .description("Show or change an agent's settings")
    .addArgument(agentArgument('<agent>'))
    .addOption(accessOption())
    .option('--allow <pattern>', 'let a command or MCP tool run at any level; repeatable', repeated)
    .option('--deny <pattern>', 'never let a command run; repeatable', repeated)
    .option('--ask <pattern>', 'have each such call wait for your yes; repeatable', repeated)
    .option('--sandbox', 'let it run any command, inside the sandbox')
    .option('--no-sandbox', 'let it run only allowed commands, unconfined')
    .option('--project-sandbox', "follow the project's sandbox setting")
    .option('--host <host>', 'let its sandboxed commands reach a host; repeatable', repeated)
    .option('--read-path <folder>', 'let it read another folder; repeatable', repeated)
    .option('--drop <entry>', 'take a pattern, host or folder off its list; repeatable', repeated)
    .option('--trust <agent>', "run that agent's work at this one's access level", repeated)
    .option('--untrust <agent>', 'take that back', repeated)
    .addOption(choice('--runner <cli>', "default is the project's", [...RUNNER_NAMES, 'default']))
    .option('--model <model>', 'as the runner names it, or default')
    .option('--fallback <list>', 'for outages, in order: runner, model or runner:model; or none', repeated)
    .option('--machines <list>', 'where it runs, in order: names of workers, and home', repeated)
    .option('--hours <hours>', 'when its runs may start: "22:00-06:00", always or default')
    .option('--hold-off <time>', 'stay out of the checkout this long after your edits, or none')
    .addOption(budgetOption())
    .option('--usd-budget <dollars>', 'dollars a week, at list price; 0 is no limit')
    .option('--task-budget <tokens>', 'tokens for one task; 0 is no limit')
    .option('--worktree', 'work in a git worktree and branch per task')
    .option('--no-worktree', "work in the project's folder")
    .option('--reviewer <agent>', 'have that agent judge each result first, or none')
    .option('--auto-pull-request', 'push each verified change and open a pull request')
    .option('--no-auto-pull-request', 'have its changes wait for you')
    .option('--planning', 'have it draft its next week every week')
    .option('--no-planning', 'leave it out of the weekly planning runs')
    .option('--auto-approve', 'approve its drafts that fit and hold no commands')
    .option('--no-auto-approve', 'have its drafts wait for you')
    .addHelpText(
      'after',
      examples(
        'aweek agent writer',
        'aweek agent writer --budget 500k --model sonnet',
        'aweek agent fixer --allow "npm test*" --deny "git push*" --worktree',
        'aweek agent fixer --sandbox --host github.com --read-path ../design-system',
        'aweek agent writer --reviewer editor',
        'aweek agent mailer --ask mail_send_campaign',
      ),
    );
}

async function configure(cli: Session, agent: string, options: OptionsOf<typeof declareAgent>): Promise<Warning[]> {
  const { parseDollars, parseSeconds, parseTokens } = await import('../typed.ts');
  const { spellHours } = await import('../typed-hours.ts');
  const minutesIn = (typed: string): number =>
    /^\d+$/.test(typed.trim()) ? Number(typed) : Math.ceil(parseSeconds(typed) / 60);
  const fallback = options.fallback?.flatMap((list) => list.split(',')).map((entry) => entry.trim());
  const machines = given(options.machines, (lists) => [
    ...new Set(
      lists
        .join()
        .toLowerCase()
        .match(/[^\s,]+/g),
    ),
  ]);
  const { storedEntry, fromHere } = await import('./entries.ts');
  const { settings } = await cli.aweek.summary.agent({ agent });
  const { allow = [], deny = [], ask = [], hosts = [], readPaths = [], trusts = [] } = settings;
  const listed = [...allow, ...deny, ...ask, ...hosts, ...readPaths];
  const dropped = options.drop?.map((typed) => storedEntry(typed, listed));
  const untrusted = options.untrust?.map(agentName);
  refuseUnlisted(dropped, listed, agent);
  refuseUnlisted(untrusted, trusts, agent);
  const changes = {
    access: options.access,
    allow: amended(allow, options.allow, dropped),
    deny: amended(deny, options.deny, dropped),
    ask: amended(ask, options.ask, dropped),
    sandbox: options.projectSandbox ? null : options.sandbox,
    hosts: amended(hosts, options.host, dropped),
    readPaths: amended(readPaths, options.readPath?.map(fromHere), dropped),
    trusts: amended(trusts, options.trust?.map(agentName), untrusted),
    runner: options.runner === 'default' ? null : options.runner,
    model: given(options.model?.trim(), (model) => (model.toLowerCase() === 'default' ? null : model)),
    fallback: fallback?.some(isNone) ? null : fallback,
    machines: machines?.every((name) => name === 'home' || isNone(name)) ? null : machines,
    workingHours: given(options.hours, (typed) =>
      isNone(typed) || typed.trim() === 'default' ? null : spellHours(typed),
    ),
    yieldMinutes: given(options.holdOff, (typed) => (isNone(typed) ? null : minutesIn(typed) || null)),
    weeklyTokenLimit: given(options.budget, parseTokens),
    weeklyUsdLimit: given(options.usdBudget, (typed) => parseDollars(typed) || null),
    taskTokenLimit: given(options.taskBudget, (typed) => parseTokens(typed) || null),
    isolation: given(options.worktree, isolationOf),
    reviewer: isNone(options.reviewer) ? null : given(options.reviewer, agentName),
    autoPullRequest: options.autoPullRequest,
    planning: options.planning,
    autoApprove: options.autoApprove,
  };
  return (await cli.confirming((confirmed) => cli.aweek.manage.configure({ agent, ...changes, confirmed }))).warnings;
}

export function addAgentCommand(program: Program): void {
  declareAgent(program).action(
    withSession(async (cli, agent, options) => {
      const { agentHeading, agentSettings } = await import('../views/team.ts');
      const changing = Object.keys(options).length > 0;
      const { warningLines } = await import('../views/steps.ts');
      const warnings = changing ? await configure(cli, agent, options) : [];
      cli.show({ ...(await cli.aweek.summary.agent({ agent })), warnings }, (shown) => [
        agentHeading(shown),
        '',
        agentSettings(shown),
        changing && ['', 'Saved. It applies from the next run on.'],
        warningLines(shown.warnings),
      ]);
    }),
  );
}
