import { plural } from '../../core/text/text.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { declined, type Session } from '../session.ts';
import { type Lines, print, safeCopy, warn, yellow } from '../terminal.ts';
import { diffLines, explanation, heading, nextStep, paragraph, plain, section } from '../views/prose.ts';
import { commandLines, taskTable } from '../views/tasks.ts';
import { heartbeatWarning } from './heartbeat-warning.ts';
import { givenWeek } from './work.ts';

type Plan = ResultOf<'plan', 'show'>;
type Which = { week?: string };

const draftsIn = ({ tasks }: Pick<Plan, 'tasks'>): number => tasks.filter(({ draft }) => draft).length;

/** Takes the operation's own result, for the sake of its commands. */
function planLines(result: Plan): Lines {
  const plan = safeCopy(result);
  const { agent, week, tasks, timeZone, forecast, proposal } = plan;
  const price = section('Price', [paragraph(forecast.text, '', forecast.fits === false ? yellow : plain)]);
  if (tasks.length === 0) {
    const add = nextStep(`aweek plan add ${agent}`);
    if (forecast.tasks === 0) return [`${agent} has no plan for ${week}.`, add];
    return [`${agent} has no plan for ${week}, but other work is to come.`, add, price];
  }
  const standing = draftsIn(plan) === 0 ? 'approved' : plan.approved ? 'approved, with new drafts' : 'draft';
  return [
    heading(`${agent}, ${week}: ${standing}`, timeZone),
    taskTable(tasks, timeZone),
    proposal?.note && section(`Note from ${agent}`, [paragraph(proposal.note, '  ')]),
    proposal?.strategyDiff &&
      section('Suggested edits to plan.md', [
        diffLines(proposal.strategyDiff),
        nextStep(`aweek plan apply-edits ${agent} --week ${week}`),
      ]),
    price,
    commandLines(result),
  ];
}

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

function noDraft(agent: string | undefined, week: string | undefined): Lines {
  return [
    `No draft${agent ? ` of ${agent}` : ''}${week ? ` for ${week}` : ''} waits for approval.`,
    nextStep(['aweek calendar', agent, week && `--week ${week}`].filter(Boolean).join(' ')),
  ];
}

export async function showPlan(cli: Session, agent: string, which: Which): Promise<void> {
  const plan = await cli.aweek.plan.show({ agent, week: givenWeek(cli, which) });
  const others = plan.draftWeeks.filter((week) => week !== plan.week);
  cli.show(plan, () => [
    planLines(plan),
    draftsIn(plan) > 0 && ['', nextStep(`aweek plan approve ${agent} --week ${plan.week}`)],
    others.map((week) => [
      '',
      explanation({ reason: `${week} has a draft too.`, mend: `aweek plan show ${agent} --week ${week}` }, '', yellow),
    ]),
  ]);
}

export async function show(cli: Session, agent: string | undefined, which: Which): Promise<void> {
  if (agent) return showPlan(cli, agent, which);
  const week = givenWeek(cli, which);
  const plans = await draftPlans(cli, undefined, week);
  cli.show({ plans }, () =>
    plans.length === 0
      ? noDraft(undefined, week)
      : [plans.map((plan) => [planLines(plan), '']), nextStep(`aweek plan approve${week ? ` --week ${week}` : ''}`)],
  );
}

/** Shows the drafts and asks, on a terminal. Each is approved at the revision that was shown. */
export async function approve(cli: Session, agent: string | undefined, which: Which): Promise<void> {
  const week = givenWeek(cli, which);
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

export async function reject(cli: Session, agent: string, which: Which): Promise<void> {
  const week = givenWeek(cli, which);
  const plans = await draftPlans(cli, agent, week);
  const what = plans.map((plan) => `${plural(draftsIn(plan), 'draft task')} for ${plan.week}`).join(' and ');
  if (cli.interactive) print(plans.map((plan) => [planLines(plan), '']));
  if (what) await cli.confirm(`This discards ${what} of ${agent}.`);
  const tasks = [];
  for (const { week: each, revision } of plans)
    tasks.push(...(await cli.aweek.plan.reject({ agent, week: each, revision, confirmed: true })).tasks);
  cli.show({ agent, tasks }, () => (what ? `Discarded ${what} of ${agent}.` : noDraft(agent, week)));
}
