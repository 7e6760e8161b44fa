import { rmSync } from 'node:fs';
import { Type } from '@sinclair/typebox';
import { type Agent, AgentSettings, TokenLimit } from '../../core/agent.ts';
import { type Budget, describeBudget, shareUsed } from '../../core/budget/budget.ts';
import { AweekError } from '../../core/errors.ts';
import { Slug } from '../../core/fields.ts';
import { pauseOf } from '../../core/schedule/time-off.ts';
import type { Task } from '../../core/task/task.ts';
import { toIso } from '../../core/time/instant.ts';
import { abandonReview } from '../../heartbeat/record/reviews.ts';
import { stopRuns } from '../../heartbeat/stop.ts';
import { announceEnd } from '../../notify/results.ts';
import type { Transaction } from '../../store/files.ts';
import { agentFolder, agentSlugs, mapAgents, readAgent, writeAgent } from '../../store/records/agents.ts';
import { readBudgetWeek } from '../../store/records/budget-week.ts';
import { notify } from '../../store/records/notifications.ts';
import { runsDuring } from '../../store/records/runs.ts';
import { readBudget } from '../../store/records/spend.ts';
import { removeIndex, unfinishedTasks } from '../../store/records/tasks.ts';
import { keepSpend } from '../../store/records/usage.ts';
import { findIdentityFile } from '../../subagents/discovery.ts';
import { changesTo, edited } from '../edits.ts';
import { checkModel, searchFor } from '../hire/hiring.ts';
import { describeMachines } from '../machines/consequence.ts';
import { Confirmed, type Context, operation, requireConfirmation } from '../operation.ts';
import { checkedLists } from '../sandbox/reach.ts';
import { turnedOnWarnings, wayOutWarnings } from '../sandbox/warnings.ts';
import { describeFallbacks, spellFallbacks } from './fallbacks.ts';
import { checkReviewer } from './reviewer.ts';
import { paused, pauseFields, resumed, timeOff } from './time-off.ts';

/** The settings that say what an agent may do unattended. */
const POWERS = [
  'access',
  'allow',
  'deny',
  'ask',
  'toolLimits',
  'sandbox',
  'hosts',
  'readPaths',
  'trusts',
  'autoApprove',
] as const;

type Standing = Agent & { paused: boolean; budget: Budget };

function changeAgent(context: Context, slug: string, change: (agent: Agent, tx: Transaction) => Agent): Standing {
  return context.project.transact((tx) => {
    const agent = change(readAgent(tx, slug), tx);
    writeAgent(tx, agent);
    const budget = readBudget(tx, agent, context.config.timeZone, context.now);
    return { ...agent, paused: pauseOf(agent, context.now) !== undefined || shareUsed(budget) >= 1, budget };
  });
}

/** None if its files are damaged. */
function leftUndone(tx: Transaction, slug: string): Task[] {
  return mapAgents(tx, (agent) => (agent.slug === slug ? unfinishedTasks(tx, slug) : [])).results.flat();
}

/** Tells the owner of inbox work that a deleted agent leaves undone. An agent that sent any learns it in its next run. */
function returnInbox(tx: Transaction, slug: string, now: number): string[] {
  const undone = leftUndone(tx, slug).filter((task) => task.source === 'inbox' && !task.reviews);
  const body = undone.map((task) => `${task.title} (from ${task.origin?.from ?? 'you'})`).join('\n');
  if (body)
    notify(
      tx,
      { key: `returned:${slug}:${now}`, kind: 'missed', title: `Work is returned undone: ${slug} was deleted`, body },
      now,
    );
  for (const task of undone) announceEnd(tx, task, `${slug} was deleted.`, now);
  return undone.map(({ id }) => id);
}

export const operations = {
  pause: operation({
    summary: 'Pauses an agent until it is resumed, or until a time. A run that is under way goes on',
    effect: 'write',
    input: { agent: Slug, ...pauseFields },
    handler: (input, context) => changeAgent(context, input.agent, (agent, tx) => paused(tx, agent, input, context)),
  }),

  resume: operation({
    summary:
      'Lifts a pause, and has an outage tried again before its reset time. An agent that is out of budget needs a top-up instead',
    effect: 'write',
    wakes: true,
    input: { agent: Slug },
    handler: ({ agent: slug }, context) =>
      changeAgent(context, slug, (agent, tx) => {
        const budget = readBudget(tx, agent, context.config.timeZone, context.now);
        if (pauseOf(agent, context.now) || shareUsed(budget) < 1) return resumed(tx, agent, context);
        throw new AweekError(
          'EOUT_OF_BUDGET',
          `${slug} has used ${describeBudget(budget)}.`,
          `Run \`aweek top-up ${slug}\`, or wait for Monday.`,
        );
      }),
  }),

  ...timeOff,

  topUp: operation({
    summary: "Resets an agent's counted usage for this week, so that it can spend its limit again",
    effect: 'destructive',
    wakes: true,
    input: { agent: Slug, weeklyTokenLimit: Type.Optional(TokenLimit), confirmed: Confirmed },
    handler: ({ agent: slug, weeklyTokenLimit }, context) =>
      // The clock is read under the lock, so that every charge lies clearly on one side of the mark.
      changeAgent(context, slug, (agent) => edited(agent, { toppedUpAt: toIso(Date.now()), weeklyTokenLimit })),
  }),

  configure: operation({
    summary: "Changes an agent's limits, access, runner, model or reviewer. null clears a field",
    effect: 'write',
    wakes: true,
    input: { agent: Slug, ...changesTo(AgentSettings.properties), confirmed: Confirmed },
    tidy: spellFallbacks,
    async handler({ agent: slug, confirmed, ...changes }, context) {
      const standing = changeAgent(context, slug, (agent, tx) => {
        const changed = edited(agent, { ...changes, ...checkedLists(changes, agent, context) });
        if (changes.fallback?.length)
          requireConfirmation(
            { confirmed },
            `During an outage, ${slug} will run on ${describeFallbacks(tx, changed).join('; then on ')}.`,
          );
        const moved = describeMachines(slug, changes.machines);
        if (moved) requireConfirmation({ confirmed }, moved);
        if (changes.autoPullRequest)
          requireConfirmation(
            { confirmed },
            `This has aweek push each change of ${slug} whose check passes, and open a pull request, without asking you.`,
          );
        if (POWERS.some((name) => changes[name] !== undefined))
          requireConfirmation({ confirmed }, `This changes what ${slug} may do unattended.`);
        checkReviewer(tx, slug, changes.reviewer);
        for (const trusted of changes.trusts ?? []) if (!agent.trusts?.includes(trusted)) readAgent(tx, trusted);
        checkModel(changed.runner ?? context.config.runner, changes.model);
        return changed;
      });
      const billing = changes.fallback ? describeFallbacks(context.project, standing) : undefined;
      if (changes.sandbox) return { ...standing, billing, warnings: await turnedOnWarnings([standing], context) };
      const mayOpenWays = [changes.sandbox, changes.allow, changes.access].some((value) => value !== undefined);
      return { ...standing, billing, warnings: mayOpenWays ? wayOutWarnings([standing], context.config) : [] };
    },
  }),

  delete: operation({
    summary: 'Deletes an agent with its plans, runs, memory and deliverables. Its spend stays on record',
    effect: 'destructive',
    wakes: true,
    input: {
      agent: Slug,
      deleteIdentity: Type.Optional(
        Type.Boolean({ description: "Also delete its identity file, when that is the project's" }),
      ),
      confirmed: Confirmed,
    },
    async handler({ agent: slug, deleteIdentity }, context) {
      const { project, env, now } = context;
      const { timeZone, teamTokenLimit } = context.config;
      if (!agentSlugs(project).includes(slug)) readAgent(project, slug);
      // Deleting a damaged run file of this week would make room under the team's limit.
      if (teamTokenLimit > 0) runsDuring(project, slug, readBudgetWeek(project, timeZone, now));
      // An agent whose file is damaged can be deleted too. A sound one is paused first, so that no new run begins.
      const stored = project.transact((tx) => {
        const agent = mapAgents(tx, (each) => each).results.find((each) => each.slug === slug);
        if (agent) writeAgent(tx, { ...agent, pause: { at: toIso(now), reason: 'It is being deleted.' } });
        for (const task of leftUndone(tx, slug)) abandonReview(tx, env, task, `${slug} was deleted.`, now);
        return agent;
      });
      await stopRuns(project, env, 'cancel', (task) => task.agent === slug);
      const returned = project.transact((tx) => {
        const ids = returnInbox(tx, slug, now);
        mapAgents(
          tx,
          (other) =>
            other.trusts?.includes(slug) &&
            writeAgent(tx, { ...other, trusts: other.trusts.filter((each) => each !== slug) }),
        );
        keepSpend(tx, slug, timeZone, now, stored?.toppedUpAt);
        tx.remove(`${agentFolder(slug)}.json`);
        tx.remove(agentFolder(slug));
        removeIndex(tx, slug);
        return ids;
      });
      const identity = findIdentityFile(searchFor(context, stored?.runner), slug);
      const deleted = deleteIdentity === true && identity?.scope === 'project';
      if (deleted) rmSync(identity.path);
      return { slug, returned, identity: identity && { path: identity.path, scope: identity.scope, deleted } };
    },
  }),
};
