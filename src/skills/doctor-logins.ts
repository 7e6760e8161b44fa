// The doctor's checks of each CLI and its login, once for every account that agents use.
import { runnerAndModel } from '../core/agent.ts';
import { messageOf } from '../core/errors.ts';
import type { RunnerName } from '../core/fields.ts';
import { describeOutage, RUNNER_TITLES } from '../core/outage.ts';
import { formatLocal } from '../core/time.ts';
import { inheritedEnv } from '../heartbeat/job.ts';
import { accountKey } from '../heartbeat/state.ts';
import { loadRunner } from '../runners/index.ts';
import { findOnPath } from '../runners/path.ts';
import type { Environment } from '../runners/runner.ts';
import { findAccount } from '../store/accounts.ts';
import { mapAgents } from '../store/agents.ts';
import { readAgentEnv } from '../store/secrets.ts';
import { type Check, fail, ok, warn } from './doctor-check.ts';
import type { Context } from './operation.ts';

interface AccountInUse {
  key?: string;
  runner: RunnerName;
  agents: string[];
  own: Environment;
}

function accountsInUse({ project, config }: Context): AccountInUse[] {
  const accounts = new Map<string, AccountInUse>();
  mapAgents(project, (agent) => {
    const key = accountKey(project, config, agent);
    const own = readAgentEnv(project, agent.slug);
    // An agent with a PATH or HOME of its own may find another CLI, or another login.
    const group = JSON.stringify([key, own.PATH, own.HOME]);
    const account = accounts.get(group) ?? { key, runner: runnerAndModel(agent, config).runner, agents: [], own };
    account.agents.push(agent.slug);
    accounts.set(group, account);
  });
  return accounts.size > 0 ? [...accounts.values()] : [{ runner: config.runner, agents: [], own: {} }];
}

function checkOutage({ key, runner }: AccountInUse, { project, config }: Context): Check[] {
  const outage = key ? findAccount(project, key)?.outage : undefined;
  if (!outage) return [];
  const { reason, mend } = describeOutage(runner, outage.cause);
  const when = outage.resetsAt ? `at ${formatLocal(outage.resetsAt, config.timeZone)}` : 'once a try succeeds';
  const remedy = {
    'logged-out': `Run \`${mend}\`.`,
    'no-credit': 'Add credit to the account.',
    'usage-limit': 'Wait, or raise the limit.',
    offline: 'Check the network.',
    'not-installed': 'Install it, then run `aweek service install`.',
  }[outage.cause];
  const since = formatLocal(outage.since, config.timeZone);
  return [
    fail('outage', `${reason} Its work has waited since ${since}.`, `${remedy} Work carries on by itself ${when}.`),
  ];
}

async function checkAccount(account: AccountInUse, context: Context, scheduled?: Environment): Promise<Check[]> {
  const { runner, agents, own } = account;
  const title = RUNNER_TITLES[runner];
  const where = `in ${scheduled ? "the scheduled job's" : "this shell's"} environment`;
  const whose = agents.length > 0 ? ` (for ${agents.join(', ')})` : '';
  const env = { ...inheritedEnv(scheduled ?? context.env), ...own };
  const login = await (await loadRunner(runner)).checkLogin(env, context.project.dir);
  if (!login.path) {
    const inShell = findOnPath(runner, context.env);
    const mend = inShell
      ? `This shell has ${inShell}: run \`aweek service install\` here.`
      : `Install ${title}${scheduled ? ', then run `aweek service install`' : ''}.`;
    return [fail(runner, `${title} is not on PATH ${where}${whose}.`, mend)];
  }
  const checks = [ok(runner, `${[title, login.version].filter(Boolean).join(' ')} at ${login.path}`)];
  if (!login.loggedIn) {
    const mend = `Run \`${describeOutage(runner, 'logged-out').mend}\`, or put a key in .aweek/agents/${agents[0] ?? '<slug>'}/.env.`;
    return [...checks, fail(`${runner} login`, `${title} is logged out ${where}${whose}.`, mend)];
  }
  checks.push(ok(`${runner} login`, `Runs ${where} are billed to ${login.billed}${whose}.`));
  if (context.config.reserveQuota > 0 && !login.reportsQuota) {
    const message = `reserveQuota has no effect${whose}: ${title} reports no plan utilisation for this login.`;
    checks.push(warn('reserveQuota', message, 'Cap spending with weekly token limits or teamTokenLimit instead.'));
  }
  return checks;
}

export async function checkLogins(context: Context, scheduled?: Environment): Promise<Check[]> {
  const checks: Check[] = [];
  // One at a time, since asking OpenCode starts its whole server.
  for (const account of accountsInUse(context)) {
    const unanswered = (error: unknown): Check[] => [
      fail(account.runner, messageOf(error), `Run \`${account.runner}\` in the project to see what stops it.`),
    ];
    checks.push(
      ...(await checkAccount(account, context, scheduled).catch(unanswered)),
      ...checkOutage(account, context),
    );
  }
  return [...new Map(checks.map((check) => [check.message, check])).values()];
}
