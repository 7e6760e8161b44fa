import { sandboxOf } from '../../core/access/reach.ts';
import { AweekError } from '../../core/errors.ts';
import { Slug } from '../../core/fields.ts';
import { accountInOutage } from '../../core/schedule/waits.ts';
import { weekAt } from '../../core/time/time.ts';
import { RUNNERS } from '../../runners/descriptions.ts';
import { describeOutage } from '../../runners/outages.ts';
import { readAgent } from '../../store/records/agents.ts';
import { unfinishedTasks } from '../../store/records/tasks.ts';
import { findIdentityFile, readIdentity } from '../../subagents/discovery.ts';
import { heartbeatHealth } from '../heartbeat/health.ts';
import { searchFor } from '../hire/hiring.ts';
import { operation } from '../operation.ts';
import { byTime, foresee, viewTask } from '../tasks/view.ts';
import { explainTask } from '../tasks/why.ts';
import { readRoster } from './roster.ts';

export const operations = {
  team: operation({
    summary: "Shows the heartbeat's health, outages, and each agent's state, progress, next run and budget",
    effect: 'read',
    input: {},
    handler(_, context) {
      const { agents, issues, state } = readRoster(context);
      const { timeZone, teamTokenLimit } = state.config;
      const outages = state.accounts.flatMap(({ key, runner, outage }) => {
        const parked = outage
          ? state.agents.filter((each) => accountInOutage(each, state)?.key === key).map(({ agent }) => agent.slug)
          : [];
        if (!outage || parked.length === 0) return [];
        const { cause, message, since, resetsAt } = outage;
        return [{ runner, cause, message, since, resetsAt, agents: parked, ...describeOutage(runner, cause) }];
      });
      return {
        projectDir: context.project.dir,
        week: weekAt(context.now, timeZone).key,
        timeZone,
        heartbeat: heartbeatHealth(context),
        outages,
        teamBudget: teamTokenLimit > 0 ? { limit: teamTokenLimit, used: state.teamTokens() } : undefined,
        agents,
        issues,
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
        settings,
        /** Present when its commands are confined. */
        sandbox: sandboxOf(settings, context.config),
        identity: file && {
          path: file.path,
          scope: file.scope,
          systemPrompt: summary.state === 'held' ? '' : readIdentity(file).systemPrompt,
        },
        unfinished: unfinishedTasks(project, slug)
          .sort(byTime)
          .map((task) => ({ ...viewTask(task), why: explainTask(task, decision, context) })),
      };
    },
  }),
};
