// The facts of `aweek doctor --report`. Each is a number, one of aweek's own words, or comes from doctor-redaction.ts.
import { readFileSync } from 'node:fs';
import { release } from 'node:os';
import { join } from 'node:path';
import { describeError } from '../../core/errors.ts';
import { RUNNER_NAMES } from '../../core/fields.ts';
import { SECOND, toMs } from '../../core/time/instant.ts';
import { packageRoot } from '../../process/installation.ts';
import type { Check } from '../../skills/doctor/check.ts';
import type { ResultOf } from '../../skills/registry.ts';
import type { Session } from '../session.ts';
import { changedSettings, cluesIn, publicModelName, versionIn } from './doctor-redaction.ts';

const RECENT_RUNS = 50;

/** How many there are of each kind. */
type Tally = Record<string, number>;

export interface BugReport {
  versions: Record<string, string>;
  checks: { name: string; status: Check['status']; clues: string[] }[];
  settings?: Record<string, string>;
  team?: { heartbeat: string; outages: Tally; agents: Tally; tasks: Tally };
  runs?: Tally;
  /** The error code of each part that could not be read. */
  unread: Record<string, string>;
}

function tally(kinds: readonly string[]): Tally {
  const counts: Tally = {};
  for (const kind of kinds) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

const listed = (...words: (string | false | undefined)[]): string => words.filter(Boolean).join(', ');

export function versionsOf(checks: readonly Check[]): BugReport['versions'] {
  const { version } = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8'));
  const system = [process.platform, versionIn(release()), process.arch, /microsoft/i.test(release()) && 'WSL'];
  const clis = RUNNER_NAMES.flatMap((runner) => {
    const found = checks.find(({ name, status }) => name === runner && status === 'ok');
    // The CLI's path follows the word "at".
    return found ? [[runner, versionIn(found.message.split(' at ')[0] ?? '') ?? 'unknown']] : [];
  });
  return {
    aweek: version,
    node: process.versions.node,
    system: system.filter(Boolean).join(' '),
    ...Object.fromEntries(clis),
  };
}

function teamFacts({ heartbeat, outages, agents }: ResultOf<'summary', 'team'>): BugReport['team'] {
  const { state, scheduler, intervalSec, lastTickAt } = heartbeat;
  const lastTick = lastTickAt && `last tick ${Math.round((Date.now() - toMs(lastTickAt)) / SECOND)} s ago`;
  const tasks: Tally = {};
  for (const [status, count] of agents.flatMap((agent) => Object.entries(agent.tasks)))
    if (count > 0) tasks[status] = (tasks[status] ?? 0) + count;
  return {
    heartbeat: listed(state, scheduler && `${scheduler} every ${intervalSec} s`, lastTick),
    outages: tally(outages.map(({ runner, cause }) => listed(runner, cause))),
    agents: tally(
      agents.map((agent) =>
        listed(
          agent.runner,
          `${publicModelName(agent.model)} model`,
          `${agent.access} access`,
          agent.sandbox && 'sandbox',
          agent.state,
          agent.waitsFor && `waits for ${agent.waitsFor}`,
        ),
      ),
    ),
    tasks,
  };
}

function runFacts({ runs }: ResultOf<'runs', 'list'>): Tally {
  return tally(
    runs.map(({ runner, outcome = 'running', cause, unconfirmed, estimated, fallback }) =>
      listed(runner, outcome, cause, unconfirmed && 'unconfirmed', estimated && 'estimated', fallback && 'fallback'),
    ),
  );
}

/** It changes nothing, and a broken project is what it is for: a part that cannot be read is named and left out. */
export async function gatherReport(cli: Session): Promise<BugReport> {
  const unread: BugReport['unread'] = {};
  async function read<Facts>(part: string, look: () => Promise<Facts>): Promise<Facts | undefined> {
    try {
      return await look();
    } catch (error) {
      unread[part] = describeError(error).code;
      return undefined;
    }
  }
  const checks = (await read('checks', () => cli.aweek.doctor.check()))?.checks ?? [];
  return {
    versions: versionsOf(checks),
    checks: checks.map(({ name, status, message }) => ({
      name,
      status,
      clues: status === 'ok' ? [] : cluesIn(message),
    })),
    settings: await read('settings', async () => changedSettings(cli.config)),
    team: await read('team', async () => teamFacts(await cli.aweek.summary.team())),
    runs: await read('runs', async () => runFacts(await cli.aweek.runs.list({ limit: RECENT_RUNS }))),
    unread,
  };
}
