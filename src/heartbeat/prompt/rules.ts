// The parts of a prompt that say where a run works, what it may do, what it may spend and who could help.

import { describeLimits } from '../../core/access/tool-limits.ts';
import { spendOf } from '../../core/budget/budget.ts';
import { formatTokens, formatUsd } from '../../core/budget/usage.ts';
import { pauseOf } from '../../core/schedule/time-off.ts';
import { kindOf } from '../../core/task/kinds.ts';
import { exactLine } from '../../core/text/pattern.ts';
import { clip, oneLine } from '../../core/text/text.ts';
import { SECOND, toMs } from '../../core/time/instant.ts';
import { formatDuration } from '../../core/time/time.ts';
import { isConfined } from '../../runners/policy/files.ts';
import type { Bounds } from '../../runners/runner.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { runsSinceRetry } from '../../store/records/runs.ts';
import { readBudget, readTeamSpend } from '../../store/records/spend.ts';
import { readIdentity } from '../../subagents/discovery.ts';
import type { Job } from '../job.ts';
import { identityFileOf } from '../state.ts';

const PATTERNS_ROOM = 1500;
const MAX_TEAMMATES = 8;

const FILE_ACCESS = {
  read: 'You may read the project and the web, and write only in your deliverables folder.',
  edit: 'You may read the web, and read and write inside the project.',
  shell: 'You may read the web, read and write inside the project, and run commands.',
};

const lines = (...items: (string | false | 0 | undefined)[]): string => items.filter(Boolean).join('\n');

export function placeAndProof({ task, deliverablesDir }: Job): string {
  return lines(
    `Deliverables folder: ${deliverablesDir}`,
    'Save what the owner should read there.',
    task.verify?.files?.length && `You must produce: ${task.verify.files.join(', ')}`,
    task.verify?.command && `Afterwards aweek checks your work with: ${task.verify.command}`,
  );
}

export function permissions(bounds: Bounds): string {
  const { access, allow, deny, readPaths = [], toolLimits = [] } = bounds;
  const listed = (patterns: readonly string[]): string =>
    clip(patterns.map((pattern) => `\`${exactLine(pattern) ?? pattern}\``).join(', '), PATTERNS_ROOM);
  const commands =
    allow.length === 0
      ? 'You may not run commands, not even `ls`: use the file and search tools.'
      : `You may run only these commands, where * stands for anything: ${listed(allow)}. Each part of a pipe or a chain must be one of them.`;
  const hosts = bounds.sandbox?.hosts ?? [];
  const confined = lines(
    `${bounds.sandbox?.onlyAllowed ? commands : 'You may run any command.'} Each runs in a sandbox with those same limits and a private $TMPDIR, and what it starts ends with it. Git can stage and commit only in a worktree of your own. Commands can reach ${hosts.length > 0 ? `only these hosts: ${listed(hosts)}` : 'no host'}.`,
    allow.length > 0 &&
      !bounds.sealed &&
      `These run outside it, if the line holds nothing else (* stands for anything): ${listed(allow)}.`,
  );
  const unconfined =
    access === 'shell' ? allow.length > 0 && `The owner has expressly allowed: ${listed(allow)}.` : commands;
  return lines(
    FILE_ACCESS[access],
    readPaths.length > 0 && `You may also read: ${listed(readPaths)}.`,
    isConfined(bounds) && !(bounds.sandbox?.onlyAllowed && allow.length === 0) ? confined : unconfined,
    deny.length > 0 && `Always refused: ${listed(deny)}.`,
    toolLimits.length > 0 &&
      `These limits on your tools narrow all of that, and the last that matches a call decides: ${listed(describeLimits(toolLimits))}. They do not hold for your deliverables folder, aweek's tools or what the owner has allowed by name.`,
  );
}

export function limits({ project, config, agent, task }: Job, now: number): string {
  const budget = readBudget(project, agent, config.timeZone, now);
  const taskLimit = task.tokenLimit ?? agent.taskTokenLimit;
  const left = [
    budget.limit > 0 && budget.limit - budget.used,
    !!taskLimit && taskLimit - spendOf(runsSinceRetry(project, task)).tokens,
    config.teamTokenLimit > 0 && config.teamTokenLimit - readTeamSpend(project, config.timeZone, now).tokens,
  ].filter((tokens) => tokens !== false);
  const amounts = [
    left.length > 0 && `${formatTokens(Math.max(0, Math.min(...left)))} tokens`,
    budget.usdLimit > 0 && formatUsd(Math.max(0, budget.usdLimit - budget.usedUsd)),
  ].filter(Boolean);
  return lines(
    `This run is stopped after ${formatDuration((task.timeoutSec ?? config.maxRunSec) * SECOND)}, so save your work as you go.`,
    amounts.length > 0 && `Your remaining budget is ${amounts.join(' and ')}. It is a ceiling, not a target.`,
  );
}

export function teammates({ project, tickEnv, config, task, run }: Job): string {
  if (!kindOf(task).acts || config.maxDelegationDepth === 0) return '';
  const others = mapAgents(project, (agent) => agent).results.filter(
    (agent) => agent.slug !== task.agent && !pauseOf(agent, toMs(run.startedAt)),
  );
  const shown = new Set(others.slice(0, MAX_TEAMMATES).map(({ slug }) => slug));
  const described = mapAgents(project, (agent) => {
    if (!shown.has(agent.slug)) return [];
    const { description } = readIdentity(identityFileOf(project, tickEnv, config, agent));
    return `- ${agent.slug}: ${clip(oneLine(description), 100)}`;
  }).results.flat();
  const more = others.length > MAX_TEAMMATES && `\`roster\` lists ${others.length - MAX_TEAMMATES} more.`;
  return described.length > 0 ? lines('You can `delegate` work that is better done by:', ...described, more) : '';
}
