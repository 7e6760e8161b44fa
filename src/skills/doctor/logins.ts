// The doctor's checks of each CLI and its login, once for every account that agents use.

import { runnerAndModel } from '../../core/agent.ts';
import { messageOf } from '../../core/errors.ts';
import type { RunnerName } from '../../core/fields.ts';
import { HOME, machinesOf } from '../../core/schedule/machines.ts';
import type { Outage } from '../../core/schedule/outage.ts';
import { formatLocal } from '../../core/time/time.ts';
import type { Environment } from '../../files/environment.ts';
import { accountKey, accountKeys } from '../../heartbeat/routes.ts';
import { findOnPath } from '../../process/path.ts';
import { inheritedEnv } from '../../run/inherited-env.ts';
import { RUNNERS } from '../../runners/descriptions.ts';
import { loadRunner } from '../../runners/index.ts';
import { describeOutage } from '../../runners/outages.ts';
import { gapsOfVersion, whatToInstall } from '../../runners/version.ts';
import { withheldFromJob } from '../../service/job-environment.ts';
import { leftBehind } from '../../service/left-behind.ts';
import { findAccount } from '../../store/records/accounts.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { readAgentEnv } from '../../store/secrets.ts';
import type { Context } from '../operation.ts';
import { type Check, fail, ok, warn } from './check.ts';

interface AccountInUse {
  /** Those under which an outage of it is stored. */
  keys: string[];
  runner: RunnerName;
  agents: string[];
  /** Whether its agents name their model, in which case a free one is their own choice. */
  namesModels?: boolean;
  own: Environment;
}

function accountsInUse({ project, config }: Context): AccountInUse[] {
  const accounts = new Map<string, AccountInUse>();
  const { results: hired } = mapAgents(project, (agent) => {
    if (!machinesOf(agent).includes(HOME)) return;
    const key = accountKey(project, config, agent);
    const own = readAgentEnv(project, agent.slug);
    const account = accounts.get(key) ?? { keys: [], runner: runnerAndModel(agent, config).runner, agents: [], own };
    account.namesModels = runnerAndModel(agent, config).model !== undefined;
    account.agents.push(agent.slug);
    account.keys.push(...accountKeys(project, config, { ...agent, machines: undefined }));
    accounts.set(key, account);
  });
  return hired.length > 0 ? [...accounts.values()] : [{ keys: [], runner: config.runner, agents: [], own: {} }];
}

export function checkOutage(outage: Outage, runner: RunnerName, { config }: Context, machine?: string): Check {
  const { reason, mend } = describeOutage(runner, outage.cause, machine);
  const when = outage.resetsAt ? `at ${formatLocal(outage.resetsAt, config.timeZone)}` : 'once a try succeeds';
  const remedy = {
    'logged-out': `Run \`${mend}\`${machine ? ' there' : ''}.`,
    'no-credit': 'Add credit to the account.',
    'usage-limit': 'Wait, or raise the limit.',
    offline: 'Check the network.',
    'not-installed': machine
      ? 'Install it there, and start the worker again.'
      : 'Install it, then run `aweek service install`.',
    unsupported: outage.message,
    'not-taken': `${outage.message} Look at the worker's output.`,
    refused: `The provider says: ${outage.message}`,
  }[outage.cause];
  const since = formatLocal(outage.since, config.timeZone);
  return fail(
    'outage',
    `${reason} Its work has waited since ${since}.`,
    `${remedy} Work carries on by itself ${when}.`,
  );
}

async function checkAccount(account: AccountInUse, context: Context, scheduled?: Environment): Promise<Check[]> {
  const { runner, agents, own } = account;
  const { title, loginCommand } = RUNNERS[runner];
  const where = `in ${scheduled ? "the scheduled job's" : "this shell's"} environment`;
  const whose = agents.length > 0 ? ` (for ${agents.join(', ')})` : '';
  const env = { ...inheritedEnv(scheduled ?? context.env), ...own };
  const login = await (await loadRunner(runner)).checkLogin(env, context.project.dir);
  if (!login.path) {
    const inShell = findOnPath(runner, context.env);
    const fix = inShell
      ? `This shell has ${inShell}: run \`aweek service install\` here.`
      : `${whatToInstall(runner)}${scheduled ? ' Then run `aweek service install`.' : ''}`;
    return [fail(runner, `${title} is not on PATH ${where}${whose}.`, fix)];
  }
  if (login.unfit) return [fail(runner, `${login.path} cannot be used${whose}, so tasks wait.`, login.unfit)];
  const checks = [ok(runner, `${[title, login.version].filter(Boolean).join(' ')} at ${login.path}`)];
  const gaps = gapsOfVersion(runner, login.version);
  if (gaps) checks.push(warn(runner, gaps, `Run \`${RUNNERS[runner].installCommand}\`.`));
  const left = leftBehind(context.project.dir, 'heartbeat', runner, env);
  // This shell may have a key that it did not have at the install.
  const inShell = withheldFromJob(context.env).filter((name) => RUNNERS[runner].variables.credentials.test(name));
  const lacking = [...new Set([...left.keys, ...inShell])].filter((name) => !env[name]).join(', ');
  if (!login.loggedIn || (login.onlyFree && !account.namesModels && (lacking || !left.keyless))) {
    const fix = `Run \`${loginCommand}\`, or put ${lacking || 'a key'} in .aweek/agents/${agents[0] ?? '<slug>'}/.env.`;
    return [...checks, fail(`${runner} login`, `${title} is logged out ${where}${whose}.`, fix)];
  }
  const billing = `Runs ${where} are billed to ${login.billed}${whose}.`;
  const advice = `The terms of a free model may allow training on your project. To use another, run \`${loginCommand}\`.`;
  checks.push(login.onlyFree ? warn(`${runner} login`, billing, advice) : ok(`${runner} login`, billing));
  if (context.config.reserveQuota > 0 && !login.reportsQuota) {
    const message = `reserveQuota has no effect${whose}: ${title} reports no plan utilisation for this login.`;
    checks.push(warn('reserveQuota', message, 'Cap spending with weekly token limits or teamTokenLimit instead.'));
  }
  return checks;
}

export async function checkLogins(context: Context, scheduled?: Environment): Promise<Check[]> {
  const checks: Check[] = [];
  // One at a time, since asking a CLI can start its whole server.
  for (const account of accountsInUse(context)) {
    const unanswered = (error: unknown): Check[] => [
      fail(account.runner, messageOf(error), `Run \`${account.runner}\` in the project to see what stops it.`),
    ];
    checks.push(
      ...(await checkAccount(account, context, scheduled).catch(unanswered)),
      ...account.keys
        .flatMap((key) => findAccount(context.project, key)?.outage ?? [])
        .map((outage) => checkOutage(outage, account.runner, context)),
    );
  }
  return [...new Map(checks.map((check) => [check.message, check])).values()];
}
