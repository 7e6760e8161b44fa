import { AweekError } from '../../core/errors.ts';
import { type RunnerName, Slug } from '../../core/fields.ts';
import { isAway } from '../../core/schedule/away.ts';
import type { QuotaWindow } from '../../core/schedule/outage.ts';
import { routeOf } from '../../core/schedule/routes.ts';
import type { State } from '../../core/schedule/state.ts';
import { hoursOf, pauseOf } from '../../core/schedule/time-off.ts';
import { accountInOutage } from '../../core/schedule/waits.ts';
import { toMs } from '../../core/time/instant.ts';
import { weekAt } from '../../core/time/time.ts';
import { describeBilling, routesOf } from '../../heartbeat/routes.ts';
import { RUNNERS } from '../../runners/descriptions.ts';
import { describeOutage } from '../../runners/outages.ts';
import { readAgent } from '../../store/records/agents.ts';
import { distinctIssues } from '../../store/records/read-around.ts';
import { unfinishedTasks } from '../../store/records/tasks.ts';
import { findIdentityFile, readIdentity } from '../../subagents/discovery.ts';
import { heartbeatHealth } from '../heartbeat/health.ts';
import { searchFor } from '../hire/hiring.ts';
import { operation } from '../operation.ts';
import { byTime, foresee, viewTask } from '../tasks/view.ts';
import { explainTask } from '../tasks/why.ts';
import { readRoster } from './roster.ts';
import { hasRunATask, lastBackupOf, weekSpendOf } from './team-facts.ts';

function subscriptionsIn(
  state: State,
  now: number,
): { runner: RunnerName; machine?: string; agents: string[]; windows: QuotaWindow[] }[] {
  return state.accounts.flatMap(({ key, runner, machine, quota = [] }) => {
    const windows = quota.filter(({ resetsAt }) => toMs(resetsAt) > now);
    const users = windows.length > 0 ? state.agents.filter((each) => routeOf(each, state)?.account === key) : [];
    return users.length > 0 ? [{ runner, machine, agents: users.map(({ agent }) => agent.slug), windows }] : [];
  });
}

export const operations = {
  team: operation({
    summary:
      "Shows the heartbeat's health, outages, time away, each subscription's windows, the week's spend, the last backup, and each agent's state, progress, next run and budget",
    effect: 'read',
    input: {},
    handler(_, context) {
      const { agents, issues, state } = readRoster(context);
      const { timeZone, teamTokenLimit } = state.config;
      const { spent, issues: uncounted } = weekSpendOf(context);
      const outages = state.accounts.flatMap(({ key, runner, machine, outage }) => {
        const parked = outage
          ? state.agents.filter((each) => accountInOutage(each, state)?.key === key).map(({ agent }) => agent.slug)
          : [];
        if (!outage || parked.length === 0) return [];
        const { cause, message, since, resetsAt } = outage;
        return [
          {
            runner,
            machine,
            cause,
            message,
            since,
            resetsAt,
            agents: parked,
            ...describeOutage(runner, cause, machine),
          },
        ];
      });
      return {
        projectDir: context.project.dir,
        week: weekAt(context.now, timeZone).key,
        timeZone,
        heartbeat: heartbeatHealth(context),
        outages,
        away: isAway(state.away, context.now) ? state.away : undefined,
        /** Each subscription's windows, as its last run saw them. */
        subscriptions: subscriptionsIn(state, context.now),
        reserveQuota: state.config.reserveQuota,
        teamBudget: teamTokenLimit > 0 ? { limit: teamTokenLimit, used: spent.tokens } : undefined,
        spent,
        hasRun: hasRunATask(context.project),
        backup: lastBackupOf(context),
        agents,
        issues: distinctIssues([...issues, ...uncounted]),
      };
    },
  }),

  agent: operation({
    summary: 'Shows one agent: its state, settings and identity, and why each unfinished task has not finished',
    effect: 'read',
    input: { agent: Slug },
    handler({ agent: slug }, context) {
      const { project } = context;
      const settings = readAgent(project, slug);
      const { agents, issues } = readRoster(context, slug);
      const [summary] = agents;
      if (!summary)
        throw new AweekError(
          'EBAD_FILE',
          issues.find(({ agent }) => agent === slug)?.message ?? '',
          'Fix that file, or move it away.',
        );
      const file = findIdentityFile(searchFor(context, settings.runner), slug);
      const decision = foresee(context);
      return {
        ...summary,
        runnerTitle: RUNNERS[summary.runner].title,
        timeZone: context.config.timeZone,
        settings: { ...settings, pause: pauseOf(settings, context.now) },
        workingHours: hoursOf(settings, context.config),
        /** Each fallback, with who is billed for it. */
        fallbacks:
          summary.waitsFor === 'mend'
            ? []
            : routesOf(project, context.config, settings)
                .filter(({ isFallback }) => isFallback)
                .map((route) => describeBilling(project, slug, route)),
        identity: file && {
          path: file.path,
          scope: file.scope,
          systemPrompt: summary.waitsFor === 'mend' ? '' : readIdentity(file).systemPrompt,
        },
        unfinished: unfinishedTasks(project, slug)
          .sort(byTime)
          .map((task) => ({ ...viewTask(task), why: explainTask(task, decision, context) })),
        issues: issues.filter(({ agent }) => agent === slug),
      };
    },
  }),
};
