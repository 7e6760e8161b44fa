// The doctor's checks of the data folder.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describeError } from '../../core/errors.ts';
import { plural, shellQuote } from '../../core/text/text.ts';
import { DAY } from '../../core/time/instant.ts';
import type { Environment } from '../../files/environment.ts';
import { walk } from '../../files/walk.ts';
import { identityFileOf } from '../../heartbeat/state.ts';
import { readFacts, readFeedback } from '../../memory/facts.ts';
import { unreadPage } from '../../memory/journal.ts';
import { LOG } from '../../store/log.ts';
import type { Project } from '../../store/project.ts';
import { readAccounts } from '../../store/records/accounts.ts';
import { agentSlugs, findAgent, readStrategy } from '../../store/records/agents.ts';
import { readBudgetWeek } from '../../store/records/budget-week.ts';
import { readChoreMarks } from '../../store/records/chores.ts';
import { readDelegated } from '../../store/records/delegated.ts';
import { findFormerAgent, formerSlugs } from '../../store/records/former-agents.ts';
import { readDeclined } from '../../store/records/offers.ts';
import { proposedWeeks, readProposal } from '../../store/records/proposals.ts';
import { readRoutines } from '../../store/records/routines.ts';
import { runDays, runsOfDay } from '../../store/records/runs.ts';
import { readSavedSettings } from '../../store/records/slack-settings.ts';
import { readChatSpend } from '../../store/records/slack-usage.ts';
import { spenderSlugs } from '../../store/records/spend.ts';
import { readWeek, storedWeeks } from '../../store/records/tasks.ts';
import { readWatcher } from '../../store/records/watchers.ts';
import { readAgentEnv } from '../../store/secrets.ts';
import { TRASH } from '../../store/trash.ts';
import { readIdentity } from '../../subagents/discovery.ts';
import type { Context } from '../operation.ts';
import { type Check, fail, ok, warn } from './check.ts';
import { lastLineOf } from './jobs.ts';
import { checkChannels } from './notifications.ts';

/** Reads the project's files and every agent's, past weeks included, and goes on after each that fails. */
export function checkDataFiles({ project, config, now }: Context, env: Environment): Check[] {
  const failures: Check[] = [];
  function attempt<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      const { message, hint } = describeError(error);
      if (!failures.some((known) => known.message === message)) failures.push(fail('data', message, hint));
      return undefined;
    }
  }
  for (const read of [readAccounts, readChoreMarks, readDeclined, readFacts, readSavedSettings])
    attempt(() => read(project));
  const slugs = attempt(() => agentSlugs(project)) ?? [];
  for (const slug of slugs) {
    const agent = attempt(() => findAgent(project, slug));
    if (!agent) continue;
    attempt(() => readIdentity(identityFileOf(project, env, config, agent)));
    for (const read of [readAgentEnv, readStrategy, readFacts, readFeedback, readDelegated, unreadPage])
      attempt(() => read(project, slug));
    for (const routine of attempt(() => readRoutines(project, slug)) ?? [])
      attempt(() => readWatcher(project, routine));
    for (const week of attempt(() => proposedWeeks(project, slug)) ?? [])
      attempt(() => readProposal(project, slug, week));
    for (const week of attempt(() => storedWeeks(project, slug)) ?? []) attempt(() => readWeek(project, slug, week));
  }
  // The team's budget counts these even when an agent's own file is damaged or gone.
  for (const slug of attempt(() => spenderSlugs(project)) ?? [])
    for (const day of attempt(() => runDays(project, slug)) ?? []) attempt(() => runsOfDay(project, slug, day));
  for (const slug of attempt(() => formerSlugs(project)) ?? []) attempt(() => findFormerAgent(project, slug));
  for (const read of [readBudgetWeek, readChatSpend]) attempt(() => read(project, config.timeZone, now));
  return failures.length > 0
    ? failures
    : [ok('data', `The settings and the files of ${plural(slugs.length, 'agent')} are sound.`)];
}

/** The first path that aweek could not change, as after one `sudo aweek`. What agents deliver is theirs to lock. */
function findLocked(dataDir: string): string | undefined {
  const { entries } = walk(dataDir, '', {
    skip: (_, path) => path === TRASH || path.includes('/artifacts/'),
    maxEntries: 1_000_000,
  });
  const paths = entries.flatMap(({ path, stats }) => (stats.isSymbolicLink() ? [] : join(dataDir, path)));
  return [dataDir, ...paths].find((path) => {
    try {
      accessSync(path, constants.R_OK | constants.W_OK);
      return false;
    } catch {
      return existsSync(path);
    }
  });
}

export function checkPermissions({ dataDir }: Project): Check[] {
  const [name, folder] = ['permissions', shellQuote(dataDir)];
  const checks: Check[] = [];
  const locked = findLocked(dataDir);
  if (locked) {
    const fix = `Run \`sudo chown -R "$USER" ${folder} && chmod -R u+rwX ${folder}\`.`;
    checks.push(fail(name, `You cannot read and write ${locked}.`, fix));
  }
  if (statSync(dataDir).mode & 0o077) {
    checks.push(
      warn(name, `Other users can open ${dataDir}, which holds keys and transcripts.`, `Run \`chmod 700 ${folder}\`.`),
    );
  }
  if (!locked && !existsSync(join(dataDir, '.gitignore'))) {
    checks.push(warn(name, `${dataDir} no longer hides itself from git.`, `Run \`echo '*' > ${folder}/.gitignore\`.`));
  }
  return checks.length > 0 ? checks : [ok(name, '.aweek/ is writable, and private to you.')];
}

export function checkFaults(context: Context): Check[] {
  const { project, now } = context;
  const checks = checkChannels(context);
  const log = project.path(LOG);
  if (now - (statSync(log, { throwIfNoEntry: false })?.mtimeMs ?? 0) < DAY) {
    checks.push(warn('faults', `The latest fault: ${lastLineOf(log)}`, `Read ${log} for the others.`));
  }
  return checks;
}
