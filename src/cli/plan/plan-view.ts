import type { ResultOf } from '../../skills/registry.ts';
import { dim, type Lines, safeCopy, yellow } from '../terminal.ts';
import { diffLines, heading, nextStep, paragraph, plain, quotation, section } from '../views/prose.ts';
import { commandLines, taskTable } from '../views/tasks.ts';

export type Plan = ResultOf<'plan', 'show'>;

export const draftsIn = ({ tasks }: Pick<Plan, 'tasks'>): number => tasks.filter(({ draft }) => draft).length;

/** Approval lets a prompt run, and a title need not say what its prompt does. */
function promptLines({ agent, tasks }: Plan): Lines {
  const written = tasks.filter(({ draft, author }) => draft && author === 'agent');
  return section(
    `Prompts that ${agent} wrote`,
    written.map(({ id, title, prompt }) => [paragraph(`${id}: ${title}`, '', dim), quotation(prompt, '  ')]),
  );
}

/** Takes the operation's own result, for the sake of its commands. */
export function planLines(result: Plan): Lines {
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
    promptLines(plan),
    proposal?.note && section(`Note from ${agent}`, [quotation(proposal.note, '  ')]),
    proposal?.strategyDiff &&
      section('Suggested edits to plan.md', [
        diffLines(proposal.strategyDiff),
        nextStep(`aweek plan apply-edits ${agent} --week ${week}`),
      ]),
    price,
    commandLines(result),
  ];
}

export function noDraft(agent: string | undefined, week: string | undefined): Lines {
  return [
    `No draft${agent ? ` of ${agent}` : ''}${week ? ` for ${week}` : ''} waits for approval.`,
    nextStep(['aweek calendar', agent, week && `--week ${week}`].filter(Boolean).join(' ')),
  ];
}
