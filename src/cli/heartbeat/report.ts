import { describeError } from '../../core/errors.ts';
import type { Decision } from '../../core/schedule/decide.ts';
import { plural } from '../../core/text/text.ts';
import { SECOND, toIso } from '../../core/time/instant.ts';
import { formatDuration, formatLocal } from '../../core/time/time.ts';
import { type DecisionView, viewDecision } from '../../skills/heartbeat/decisions.ts';
import type { RunView } from '../../skills/runs/view.ts';
import { table, tableWithIds } from '../layout.ts';
import { followTeam } from '../logs/follow.ts';
import type { Session } from '../session.ts';
import { cyan, dim, type Lines, print, safeCopy, warn, yellow } from '../terminal.ts';
import { resolved } from '../typed.ts';
import { explanation, issueLines, nextStep, paragraph } from '../views/prose.ts';
import { costOf, outcomeOf } from '../views/runs.ts';

type Decided = DecisionView['decisions'][number];

const PAINTS = { start: cyan, skip: yellow, wait: dim };

function decisionLines({ action, agent, title, taskId, reason, mend }: Decided): Lines {
  return [
    tableWithIds([], [[PAINTS[action](action.padEnd(5)), `${agent}: ${title}`, taskId]]),
    explanation({ reason, mend }, ' '.repeat(7)),
  ];
}

function idleLines({ decisions, nextAt, timeZone }: DecisionView): Lines {
  const held = decisions.filter(({ mend }) => mend).length;
  return [
    paragraph(`Nothing to start.${nextAt ? ` The next work is due ${resolved(nextAt, timeZone)}.` : ''}`),
    held > 0 && [`${plural(held, 'task')} cannot start without you.`, nextStep('aweek heartbeat --dry-run')],
  ];
}

export async function dryRun(cli: Session): Promise<void> {
  cli.show(await cli.aweek.heartbeat.dryRun(), ({ decisions, issues }) => [
    decisions.length > 0 ? decisions.map(decisionLines) : 'No task is open.',
    issueLines(issues),
    dim('This was a dry run: nothing was started or changed.'),
  ]);
}

export function showTick(cli: Session, decision: Decision | undefined): void {
  cli.show(decision ? viewDecision(decision) : null, (view) => {
    if (!view) return 'Another tick is already queued and will do this work.';
    const news = view.decisions.filter(({ action }) => action !== 'wait');
    return news.length > 0 ? [dim(formatLocal(Date.now(), view.timeZone)), news.map(decisionLines)] : idleLines(view);
  });
}

export function showWatching(cli: Session): void {
  const interval = formatDuration(cli.config.heartbeatIntervalSec * SECOND);
  if (!cli.options.json) print(`Ticking every ${interval}, and whenever work falls due. Ctrl-C stops it.`);
}

export function showFault(error: unknown): void {
  const { message, hint } = describeError(error);
  warn(`A tick failed: ${message} ${hint}`);
}

function runLines(run: RunView): Lines {
  const row = [outcomeOf(run), `${run.agent}: ${run.title}`, run.outcome ? dim(costOf(run)) : ''];
  return [
    table([], [row], { keep: [0, 2] }),
    run.outcome !== 'completed' &&
      explanation({ reason: run.reason, mend: run.outcome && `aweek why ${run.taskId}` }, '  '),
  ];
}

/** A terminal is told of each run as it starts and ends; anything else, of all runs at the end. */
export async function showWork(cli: Session, work: () => Promise<Decision | undefined>): Promise<void> {
  const began = toIso(Date.now());
  const told = new Set<string>();
  const tell = (run: RunView): Lines => {
    const news = `${run.id} ${run.outcome}`;
    return told.has(news) || !told.add(news) ? [] : runLines(run);
  };
  const done = new AbortController();
  const live = cli.interactive && followTeam(cli, undefined, (run) => print(tell(safeCopy(run))), done.signal);
  const [decision] = await Promise.all([
    cli.progress('Working. Ctrl-C leaves runs running.', work).finally(() => done.abort()),
    live,
  ]);
  if (!decision) return;
  const view = viewDecision(decision);
  const busy = view.decisions.some(({ action, waitsFor }) => action === 'start' || waitsFor === 'its-run');
  const latest = busy ? (await cli.aweek.runs.list({ limit: 200 })).runs : [];
  const runs = latest.filter(({ endedAt }) => endedAt && endedAt >= began).reverse();
  const { decisions: left, issues } = safeCopy(await cli.aweek.heartbeat.dryRun());
  const next = left.filter(({ action, waitsFor }) => action === 'start' || waitsFor === 'tick').length;
  cli.show({ ...view, runs }, (shown) => [
    shown.decisions.filter(({ action }) => action === 'skip').map(decisionLines),
    busy ? shown.runs.map(tell) : idleLines(shown),
    busy && next > 0 && [`Left for later heartbeats: ${plural(next, 'task')}.`, nextStep('aweek heartbeat --dry-run')],
    issueLines(issues),
  ]);
}
