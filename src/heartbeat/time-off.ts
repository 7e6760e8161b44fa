// The heartbeat's part in time off: looking at the owner's edits, and the one summary on their return.
import { messageOf } from '../core/errors.ts';
import { isAway, owesSummary } from '../core/schedule/away.ts';
import type { Decision } from '../core/schedule/decide.ts';
import type { Task } from '../core/task/task.ts';
import { inQuotes } from '../core/text/quote.ts';
import { plural } from '../core/text/text.ts';
import { toIso, toMs } from '../core/time/instant.ts';
import { formatLocal, weekAt } from '../core/time/time.ts';
import type { Environment } from '../files/environment.ts';
import type { Transaction } from '../store/files.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { mapAgents } from '../store/records/agents.ts';
import { notify } from '../store/records/notifications.ts';
import { readWeek, storedWeeks } from '../store/records/tasks.ts';
import { writeAway } from '../store/records/time-off.ts';

const MAX_NAMED = 20;

/** Unless an agent is set to hold off for the owner, it loads nothing and looks at no file. It never rejects. */
export async function checkOwnersEdits(project: Project, env: Environment): Promise<void> {
  try {
    const minutes = Math.max(0, ...mapAgents(project, ({ yieldMinutes = 0 }) => yieldMinutes).results);
    if (minutes > 0) await (await import('./owners-edits.ts')).noteOwnersEdits(project, env, minutes);
  } catch (error) {
    log(project, env, `Could not look at the checkout: ${messageOf(error)}`);
  }
}

/** Call it once the decision is stored. */
export function summariseReturn(tx: Transaction, { state, starts, waits }: Decision, now: number): void {
  const { away, config } = state;
  if (!away || !owesSummary(away, now) || isAway(away, now)) return;
  const firstWeek = weekAt(toMs(away.since), config.timeZone).key;
  const skipped = mapAgents(tx, ({ slug }) =>
    storedWeeks(tx, slug).flatMap((week) => (week >= firstWeek ? readWeek(tx, slug, week).tasks : [])),
  )
    .results.flat()
    .filter(({ cause = '', endedAt = '' }) => /^(missed|superseded|dependency)$/.test(cause) && endedAt >= away.since);
  const routines = new Set(skipped.flatMap(({ routineId }) => routineId ?? []));
  const planned = skipped.filter(({ source }) => source === 'plan');
  const due = starts.length + waits.filter(({ wait }) => /^(turn|slot|tick|probe|hours|owner)$/.test(wait.for)).length;
  const line = ({ agent, title, id }: Task): string => `${agent}: ${inQuotes(title)} (${id})`;
  const body = [
    `You were away from ${formatLocal(away.since, config.timeZone)}. The team works again, with ${plural(due, 'task')} due.`,
    routines.size > 0 && `The missed runs of ${plural(routines.size, 'routine')} are not made up.`,
    planned.length > 0 && `These were skipped. To have one done after all, use \`aweek retry\` with its id:`,
    ...planned.slice(0, MAX_NAMED).map(line),
    planned.length > MAX_NAMED && `And ${planned.length - MAX_NAMED} more: see \`aweek calendar\`.`,
  ];
  const notice = {
    key: `back:${away.since}:${now}`,
    title: 'Welcome back',
    body: body.filter(Boolean).join('\n'),
    mend: 'aweek inbox',
  };
  notify(tx, { kind: 'digest', ...notice }, now);
  writeAway(tx, { ...away, summarisedAt: toIso(now) });
}
