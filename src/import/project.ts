// Converts the folder of aweek 0.2 in place. All of it is one transaction, so a flaw anywhere leaves the folder as it was.
import { type Config, Settings } from '../core/config.ts';
import { AweekError, describeError } from '../core/errors.ts';
import { RUNNER_NAMES } from '../core/fields.ts';
import { plural } from '../core/text/text.ts';
import { checkTimeZone } from '../core/time/time.ts';
import type { Environment } from '../files/environment.ts';
import type { Warning } from '../service/job.ts';
import type { Step } from '../service/steps.ts';
import { defaultRunner, systemZone } from '../service/this-machine.ts';
import { backUp } from '../store/backups.ts';
import { holdsLegacyData, isSetUp, writeConfig } from '../store/config.ts';
import { type Files, Transaction } from '../store/files.ts';
import type { Project } from '../store/project.ts';
import { agentSlugs, writeAgent } from '../store/records/agents.ts';
import { loadMask } from '../store/secrets.ts';
import { findIdentityFile } from '../subagents/discovery.ts';
import { type AgentReport, agentFrom, importAgent } from './agent.ts';
import { clearOldSlack, readOldConfig, readOldData } from './old-files.ts';
import { removeLegacyHeartbeat } from './old-heartbeat.ts';

type Converted = Pick<Config, 'timeZone' | 'runner'> & { agents: AgentReport[]; warnings: Warning[] };
export type ImportReport = Converted & { projectDir: string; backup: string; steps: Step[] };

export function requireLegacyData(files: Files): void {
  if (holdsLegacyData(files)) return;
  throw isSetUp(files)
    ? new AweekError('ENOT_LEGACY', `${files.dataDir} is in today's format already.`, 'See it with `aweek summary`.')
    : new AweekError('ENOT_LEGACY', `There is no aweek 0.2 folder in ${files.dir}.`, 'Name it with --project-dir.');
}

interface Context {
  project: Project;
  env: Environment;
  now: number;
}

export async function importProject(context: Context): Promise<ImportReport> {
  const { project, env } = context;
  // A rehearsal that is never committed finds a flaw while the old heartbeat is still in place.
  try {
    convert(new Transaction(project.dir), context);
  } catch (error) {
    const { code, message, hint } = describeError(error);
    const fix =
      code === 'EBAD_FILE' && !hint.includes('formatVersion')
        ? 'Fix that file or move it away, then import again.'
        : hint;
    throw new AweekError(code, message, `${fix} Nothing was changed.`);
  }
  const steps = await removeLegacyHeartbeat(project.dir, env);
  const report = project.transact((tx) => {
    const converted = convert(tx, context);
    return { projectDir: project.dir, backup: backUp(tx, '0.2'), steps, ...converted };
  });
  project.create();
  return report;
}

/** As in 0.2, a setting that is missing or bad has its default. */
function zoneOf(old: unknown): string {
  try {
    return checkTimeZone(String(old));
  } catch {
    return systemZone();
  }
}

function numberOf(old: Record<string, unknown>, key: 'staleTaskWindowMs' | 'heartbeatIntervalSec'): number | undefined {
  const value = Number(old[key]);
  const { minimum = 0, maximum = 0 } = Settings.properties[key];
  return Number.isInteger(value) && value >= minimum && value <= maximum ? value : undefined;
}

function convert(tx: Transaction, { env, now }: Context): Converted {
  requireLegacyData(tx);
  const old = readOldConfig(tx);
  const team = agentSlugs(tx).map((slug) => readOldData(tx, slug));
  const oldRunner = old.runner === 'gemini' || old.runner === 'hermes' ? old.runner : 'claude';
  const timeZone = zoneOf(old.timeZone);
  const runner = RUNNER_NAMES.find((name) => name === oldRunner) ?? defaultRunner(env);
  writeConfig(tx, {
    timeZone,
    runner,
    staleTaskWindowMs: numberOf(old, 'staleTaskWindowMs'),
    heartbeatIntervalSec: numberOf(old, 'heartbeatIntervalSec'),
  });
  tx.writeText('.gitignore', '*\n');
  for (const data of team) writeAgent(tx, agentFrom(data, now));

  const job = { tx, timeZone, now, oldRunner, mask: loadMask(tx, env), takenIds: new Set<string>() };
  const agents = team.map((data) => importAgent(job, data));
  const nameless = agents.filter(({ slug }) => !findIdentityFile({ projectDir: tx.dir, runner, env }, slug));
  const warnings = [
    ...agents.flatMap(warningsFor),
    ...nameless.map(({ slug }) => ({
      message: `${slug} has no identity file, so it is held.`,
      mend: `aweek hire ${slug}`,
    })),
    ...(clearOldSlack(tx) ? [SLACK_WARNING] : []),
    ...STANDING_WARNINGS,
  ];
  return { timeZone, runner, agents, warnings };
}

function warningsFor({ slug, reallyFailed, waiting, reviews, paused }: AgentReport): Warning[] {
  const warnings = [
    paused && {
      message: `${slug} is paused. ${paused}`,
      mend: `aweek ${paused.includes('out of budget') ? 'top-up' : 'resume'} ${slug}`,
    },
    reallyFailed.length > 0 && {
      message: `${slug} had ${plural(reallyFailed.length, 'task')} marked completed whose run had failed, now marked failed.`,
      mend: `aweek why ${reallyFailed.at(-1)}`,
    },
    waiting.length > 0 && {
      message: `The old inbox of ${slug} holds ${plural(waiting.length, 'task')} for you to retry or cancel.`,
      mend: 'aweek inbox',
    },
    reviews > 0 && {
      message: `${slug} had ${plural(reviews, 'review task')} planned, now skipped: aweek writes reviews by itself.`,
      mend: `aweek review ${slug}`,
    },
  ];
  return warnings.filter((warning) => typeof warning === 'object');
}

const SLACK_WARNING = {
  message: "Slack's tokens are kept, but its threads start anew and it answers only the users that you allow.",
  mend: 'aweek slack-init',
};

const STANDING_WARNINGS = [
  {
    message:
      'Limits now count cache tokens too: writes in full and a tenth of reads. The same work counts for more than in 0.2, so the old limits may be too tight.',
    mend: 'aweek agent <agent> --budget 2M',
  },
  {
    message: 'Agents may now read and edit the project, but run no command unless you allow it.',
    mend: 'aweek agent <agent> --access shell',
  },
  { message: 'No heartbeat is installed yet, so nothing runs by itself.', mend: 'aweek service install' },
];
