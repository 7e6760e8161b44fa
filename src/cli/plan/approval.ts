// Shows drafts to the owner, and approves or rejects them at the revision that was shown.

import { plural } from '../../core/text/text.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { declined, type Session } from '../session.ts';
import { print, warn, yellow } from '../terminal.ts';
import { heartbeatWarning } from '../views/heartbeat-warning.ts';
import { explanation, nextStep } from '../views/prose.ts';
import { draftsIn, noDraft, type Plan, planLines } from './plan-view.ts';

async function teamDrafts(cli: Session): Promise<{ agent: string; week?: string }[]> {
  const { items, issues } = await cli.aweek.inbox.list();
  for (const { message } of issues) warn(message);
  return items.filter(({ kind }) => kind === 'draft');
}

/** Each week with a draft, of one agent or of the team. */
async function draftPlans(cli: Session, agent: string | undefined, week: string | undefined): Promise<Plan[]> {
  const drafts = agent
    ? (await cli.aweek.plan.show({ agent, week })).draftWeeks.map((each) => ({ agent, week: each }))
    : await teamDrafts(cli);
  const wanted = drafts.filter((draft) => !week || draft.week === week);
  return Promise.all(wanted.map((draft) => cli.aweek.plan.show({ agent: draft.agent, week: draft.week })));
}

export async function showPlan(cli: Session, agent: string, week: string | undefined): Promise<void> {
  const plan = await cli.aweek.plan.show({ agent, week });
  const others = plan.draftWeeks.filter((other) => other !== plan.week);
  cli.show(plan, () => [
    planLines(plan),
    draftsIn(plan) > 0 && ['', nextStep(`aweek plan approve ${agent} --week ${plan.week}`)],
    others.map((other) => [
      '',
      explanation(
        { reason: `${other} has a draft too.`, mend: `aweek plan show ${agent} --week ${other}` },
        '',
        yellow,
      ),
    ]),
  ]);
}

export async function showDrafts(cli: Session, week: string | undefined): Promise<void> {
  const plans = await draftPlans(cli, undefined, week);
  cli.show({ plans }, () =>
    plans.length === 0
      ? noDraft(undefined, week)
      : [plans.map((plan) => [planLines(plan), '']), nextStep(`aweek plan approve${week ? ` --week ${week}` : ''}`)],
  );
}

/** Shows the drafts and asks, on a terminal. */
export async function approveDrafts(cli: Session, agent: string | undefined, week: string | undefined): Promise<void> {
  const plans = await draftPlans(cli, agent, week);
  if (!cli.options.json) print(plans.map((plan) => [planLines(plan), '']));
  const count = plans.reduce((sum, plan) => sum + draftsIn(plan), 0);
  if (count > 0 && cli.interactive && !cli.options.yes) {
    const message = `Approve ${plural(count, 'task')}?`;
    if (!(await cli.ask((prompts) => prompts.confirm({ message })))) throw declined();
  }
  const approved: ResultOf<'plan', 'approve'>[] = [];
  for (const plan of plans) {
    approved.push(await cli.aweek.plan.approve({ agent: plan.agent, week: plan.week, revision: plan.revision }));
    if (!cli.options.json) print(`Approved ${plural(draftsIn(plan), 'task')} of ${plan.agent} for ${plan.week}.`);
  }
  cli.show({ approved }, () => (count > 0 ? heartbeatWarning(cli) : noDraft(agent, week)));
}

export async function rejectDrafts(cli: Session, agent: string, week: string | undefined): Promise<void> {
  const plans = await draftPlans(cli, agent, week);
  const what = plans.map((plan) => `${plural(draftsIn(plan), 'draft task')} for ${plan.week}`).join(' and ');
  if (cli.interactive) print(plans.map((plan) => [planLines(plan), '']));
  if (what) await cli.confirm(`This discards ${what} of ${agent}.`);
  const tasks = [];
  for (const { week: each, revision } of plans)
    tasks.push(...(await cli.aweek.plan.reject({ agent, week: each, revision, confirmed: true })).tasks);
  cli.show({ agent, tasks }, () => (what ? `Discarded ${what} of ${agent}.` : noDraft(agent, week)));
}
