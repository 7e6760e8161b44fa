// Pausing one agent or all, and being away.
import { Type } from '@sinclair/typebox';
import type { Agent } from '../../core/agent.ts';
import { invalidInput } from '../../core/errors.ts';
import { Text } from '../../core/fields.ts';
import { isAway, owesSummary } from '../../core/schedule/away.ts';
import { pauseOf } from '../../core/schedule/time-off.ts';
import { advance } from '../../core/task/task-life.ts';
import { toIso } from '../../core/time/instant.ts';
import { formatLocal, parseLocalWallClock } from '../../core/time/time.ts';
import { accountKeys } from '../../heartbeat/routes.ts';
import type { Transaction } from '../../store/files.ts';
import { readAccounts, saveAccount } from '../../store/records/accounts.ts';
import { mapAgents, writeAgent } from '../../store/records/agents.ts';
import { saveTasks, tasksOfOpenWeeks } from '../../store/records/tasks.ts';
import { readAway, writeAway } from '../../store/records/time-off.ts';
import { type Context, operation } from '../operation.ts';

const Until = Text(64, 'When it ends by itself: a local time such as 2026-12-28T09:00, or an instant');
export const pauseFields = { reason: Type.Optional(Text(500)), until: Type.Optional(Until) };

function endOf(until: string, { config: { timeZone }, now }: Context): string {
  const at = parseLocalWallClock(until, timeZone);
  if (at > now) return toIso(at);
  throw invalidInput(`${formatLocal(at, timeZone)} has passed.`, 'Name a time that is still to come.');
}

/** From here on the waiting is lateness. */
function leaveQueue(tx: Transaction, slug: string, now: number): void {
  const queued = tasksOfOpenWeeks(tx, slug).filter((task) => task.status === 'pending' && task.queuedAt);
  saveTasks(
    tx,
    queued.map((task) => advance(task, { type: 'unqueue', at: now }, now)),
  );
}

export function paused(
  tx: Transaction,
  agent: Agent,
  { reason, until }: { reason?: string; until?: string },
  context: Context,
): Agent {
  const { now } = context;
  leaveQueue(tx, agent.slug, now);
  const at = pauseOf(agent, now)?.at ?? toIso(now);
  return { ...agent, pause: { at, reason: reason ?? 'The owner paused it.', until: until && endOf(until, context) } };
}

/** Also has an outage tried again before its reset time. */
export function resumed(tx: Transaction, agent: Agent, { config }: Context): Agent {
  const own = accountKeys(tx, config, agent);
  for (const account of readAccounts(tx))
    if (account.outage && own.includes(account.key))
      saveAccount(tx, { ...account, outage: { ...account.outage, resetsAt: undefined } });
  return { ...agent, pause: undefined };
}

export const timeOff = {
  pauseAll: operation({
    summary: 'Pauses every agent that is not paused already. Runs that are under way go on',
    effect: 'write',
    input: pauseFields,
    handler(input, context) {
      const until = input.until && endOf(input.until, context);
      return context.project.transact((tx) => {
        // An end must not cut a pause short that has another reason.
        const { results, issues } = mapAgents(tx, (agent) => {
          if (pauseOf(agent, context.now)) return [];
          writeAgent(tx, paused(tx, agent, input, context));
          return agent.slug;
        });
        return { agents: results.flat(), until, issues };
      });
    },
  }),

  resumeAll: operation({
    summary: "Lifts every agent's pause",
    effect: 'write',
    wakes: true,
    input: {},
    handler: (_, context) =>
      context.project.transact((tx) => {
        const { results, issues } = mapAgents(tx, (agent) => {
          writeAgent(tx, resumed(tx, agent, context));
          return pauseOf(agent, context.now) ? agent.slug : [];
        });
        return { agents: results.flat(), issues };
      }),
  }),

  away: operation({
    summary: 'Holds all scheduled work until a time. What falls in it is not made up, and one summary comes at its end',
    effect: 'write',
    wakes: true,
    input: { until: Type.Union([Until, Type.Null()], { description: `${Until.description}. null ends it now` }) },
    handler({ until }, context) {
      const { project, config, now } = context;
      return project.transact((tx) => {
        const stored = readAway(tx);
        const wasAway = isAway(stored, now);
        if (until === null) {
          if (stored && wasAway) writeAway(tx, { ...stored, until: toIso(now) });
          return { away: false, wasAway, timeZone: config.timeZone };
        }
        const away = {
          since: stored && owesSummary(stored, now) ? stored.since : toIso(now),
          until: endOf(until, context),
        };
        writeAway(tx, away);
        mapAgents(tx, ({ slug }) => leaveQueue(tx, slug, now));
        return { away: true, wasAway, until: away.until, timeZone: config.timeZone };
      });
    },
  }),
};
