// A review as one page of markdown, and as the few plain lines of a notification.

import { describePrice } from '../budget/forecast.ts';
import { formatTokens, formatUsd } from '../budget/usage.ts';
import { asName, inline, inQuotes } from '../text/quote.ts';
import { clip, oneLine, plural } from '../text/text.ts';
import { describeAcceptance, describeUnused, routinesToTell, summariseAcceptance } from './acceptance-words.ts';
import { type AgentReview, type Figures, isQuiet, type Review } from './review.ts';

const MAX_LISTED = 12;
const RESULTS = '### Results';
const UNUSED = '### Routines to pause or edit';

/** Makes a line of anyone's text safe to set in a page. */
export type Quote = (text: string) => string;

/** No link, image, tag or code span survives it. */
const asMarkdown: Quote = (text) => text.replace(/[\\`*[\]<>]|^[#+-]/g, '\\$&');

export function describeFigures(figures: Figures): string {
  const { planned, completed, runs, tokens, costUsd } = figures;
  const proofs = (['verified', 'unconfirmed'] as const)
    .filter((name) => figures[name] > 0)
    .map((name) => `${figures[name]} ${name}`);
  const others = (['failed', 'skipped', 'blocked', 'open'] as const).filter((name) => figures[name] > 0);
  const outcomes = [
    `${completed} of ${plural(planned, 'task')} done${proofs.length > 0 ? ` (${proofs.join(', ')})` : ''}`,
    ...others.map((name) => `${figures[name]} ${name}`),
  ];
  const score = planned > 0 ? outcomes.join(', ') : 'No task was due';
  return `${score}. ${plural(runs, 'run')} spent ${formatTokens(tokens)} tokens (${formatUsd(costUsd)}).`;
}

function list(heading: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const shown =
    items.length > MAX_LISTED ? [...items.slice(0, MAX_LISTED), `And ${items.length - MAX_LISTED} more.`] : items;
  return [heading, shown.map((item) => `- ${item}`).join('\n')];
}

/** The latest of each kind, with how many there were, so that a routine takes one line. */
export function gathered<Item>(items: readonly Item[], kindOf: (item: Item) => string): [Item, string][] {
  const kinds = new Map<string, [Item, number]>();
  for (const item of items) kinds.set(kindOf(item), [item, (kinds.get(kindOf(item))?.[1] ?? 0) + 1]);
  return [...kinds.values()].map(([item, count]) => [item, count > 1 ? ` ×${count}` : '']);
}

function acceptanceBlocks({ acceptance }: AgentReview, quote: Quote): string[] {
  if (!acceptance) return [];
  const name = (title: string): string => quote(asName(inline(clip(title, 200))));
  const routines = routinesToTell(acceptance).map((each) => `Routine ${name(each.title)}: ${describeAcceptance(each)}`);
  const unused = acceptance.unusedRoutines.map(
    (each) => `${name(each.title)}: ${describeUnused(each)} \`${each.pause}\` or \`${each.edit}\``,
  );
  return [...list(RESULTS, [...summariseAcceptance(acceptance), ...routines]), ...list(UNUSED, unused)];
}

export function isActive(review: AgentReview): boolean {
  const { figures, questions, feedback } = review;
  const listed = questions.length + feedback.length + acceptanceBlocks(review, asMarkdown).length;
  return figures.planned + figures.runs + listed > 0;
}

/** A task that waits for an answer is shown as its question. */
function undoneWithoutQuestions({ undone, questions }: AgentReview): AgentReview['undone'] {
  return undone.filter(({ taskId }) => !questions.some((question) => question.taskId === taskId));
}

const markOf = ({ verified, unconfirmed }: AgentReview['done'][number]): string =>
  verified ? ' (verified)' : unconfirmed ? ' (unconfirmed)' : '';

function agentSection(review: AgentReview, quote: Quote): string[] {
  const text = (words: string, room = 200): string => quote(asName(inline(clip(words, room))));
  const said = (words: string, room = 200): string => quote(inQuotes(clip(oneLine(words), room)));
  const forecast = review.forecast ? ` The forecast was ${describePrice(review.forecast)}.` : '';
  const done = gathered(review.done, (each) => `${markOf(each)}${each.title}`).map(
    ([each, times]) =>
      `${text(each.title)}${times}${markOf(each)}${each.summary ? `: ${said(each.summary)}` : ''}${each.refused ? ` ${text(each.refused)}` : ''}`,
  );
  const undone = gathered(undoneWithoutQuestions(review), ({ title, status }) => `${status}${title}`).map(
    ([{ title, status, reason, mend }, times]) =>
      `${text(title)}${times}: ${status}.${reason ? ` ${text(reason)}` : ''}${mend ? ` \`${mend}\`` : ''}`,
  );
  const questions = review.questions.map(({ taskId, question }) => `${said(question, 400)} \`aweek answer ${taskId}\``);
  const objectives = review.objectives.map(
    ({ objectiveId, planned, completed }) => `${text(objectiveId)}: ${completed} of ${planned} done`,
  );
  const deliverables = review.deliverables.map(({ path }) => text(path, 400));
  const feedback = review.feedback.map((note) => `${note.title ? `${text(note.title)}: ` : ''}${text(note.text, 400)}`);
  return [
    `## ${review.agent}`,
    `${describeFigures(review.figures)}${forecast}`,
    ...acceptanceBlocks(review, quote),
    ...list('### Open questions', questions),
    ...list('### Not done', undone),
    ...list('### Done', done),
    ...list('### Objectives', objectives),
    ...list('### Deliverables', deliverables),
    ...list('### Feedback from the owner', feedback),
  ];
}

export function reviewTitle({ period }: Pick<Review, 'period'>): string {
  return `${period.includes('W') ? 'Review' : 'Digest'} of ${period}`;
}

export function reviewPage(review: Review, quote = asMarkdown): string {
  const active = review.agents.filter(isActive);
  const drafts = review.drafts.map(
    ({ agent, week, price }) => `${agent}, ${week}. ${price} \`aweek plan approve ${agent} --week ${week}\``,
  );
  const blocks = [
    `# ${reviewTitle(review)}`,
    ...(active.length === 0 ? ['Nothing was planned, and nothing ran.'] : []),
    ...(active.length > 1 ? [`The team: ${describeFigures(review.figures)}`] : []),
    ...active.flatMap((each) => agentSection(each, quote)),
    ...list('## Waiting for your approval', drafts),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** A filed page with what it says of one agent's results made current. The rest stays as it was filed, or edited. */
export function withCurrentAcceptance(page: string, review: AgentReview): string {
  const blocks = page.trimEnd().split('\n\n');
  const start = blocks.indexOf(`## ${review.agent}`);
  if (start < 0) return page;
  const next = blocks.findIndex((block, index) => index > start && block.startsWith('## '));
  const section = blocks.slice(start, next < 0 ? undefined : next);
  const isHeading = (block = ''): boolean => block === RESULTS || block === UNUSED;
  const kept = section.filter(
    (block, index) => !isHeading(block) && !(isHeading(section[index - 1]) && block.startsWith('- ')),
  );
  const current = kept.toSpliced(2, 0, ...acceptanceBlocks(review, asMarkdown));
  return `${blocks.toSpliced(start, section.length, ...current).join('\n\n')}\n`;
}

function acceptanceInBrief({ acceptance }: AgentReview): string[] {
  if (!acceptance) return [];
  const unused = acceptance.unusedRoutines
    .slice(0, 3)
    .map((each) => `${asName(inline(clip(oneLine(each.title), 80)))}: ${describeUnused(each)}`);
  return [...summariseAcceptance(acceptance), ...unused].map((line) => `- ${line}`);
}

export function reviewInBrief({ agents, figures }: Review): string {
  const busy = agents.filter((each) => !isQuiet(each.figures));
  const lines = busy.slice(0, MAX_LISTED).flatMap((own) => [
    `${own.agent}: ${describeFigures(own.figures)}`,
    ...acceptanceInBrief(own),
    ...gathered(undoneWithoutQuestions(own), ({ title }) => title)
      .filter(([{ reason }]) => reason)
      .slice(0, 3)
      .map(([{ title, status, reason }]) => `- ${inline(clip(`${oneLine(title)}: ${status}. ${reason}`, 200))}`),
    ...own.questions.slice(0, 3).map(({ question }) => `- It asks: ${inQuotes(clip(oneLine(question), 200))}`),
  ]);
  return [...(busy.length > 1 ? [`The team: ${describeFigures(figures)}`] : []), ...lines].join('\n');
}
