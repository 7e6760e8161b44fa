import { reviewPage } from '../../core/review/review-page.ts';
import { daySpan, localDate, localParts } from '../../core/time/time.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { wrap } from '../layout.ts';
import type { Session } from '../session.ts';
import { bold, dim, type Lines } from '../terminal.ts';
import { parseWeek } from '../typed.ts';
import { issueLines, nextStep } from '../views/prose.ts';

function parseDay(typed: string, timeZone: string): string {
  const word = typed.trim().toLowerCase();
  if (word === 'today') return localDate(Date.now(), timeZone);
  return word === 'yesterday' ? localDate(daySpan(Date.now(), timeZone).start - 1, timeZone) : word;
}

/** The page's markdown, set for a terminal. Backticks are kept for aweek's own commands. */
function pageLines(result: ResultOf<'reviews', 'weekly'>): Lines {
  const lines = reviewPage(result, (text) => text.replaceAll('`', "'")).split('\n');
  return lines.filter(Boolean).map((line, index) => {
    const [, marks = '', text = '', command] = /^(#+ |- )?(.*?)(?: `(.*)`)?$/.exec(line) ?? [];
    if (marks === '### ') return dim(text);
    if (marks.startsWith('#')) return [index > 0 && '', bold(text)];
    if (!marks) return wrap(text);
    return [wrap(text, '  ').map((each, at) => (at === 0 ? `-${each.slice(1)}` : each)), nextStep(command, '  ')];
  });
}

export async function review(
  cli: Session,
  agent: string | undefined,
  { week, day }: { week?: string; day?: string },
): Promise<void> {
  const { timeZone } = cli.config;
  const usual = localParts(Date.now(), timeZone).weekday === 1 ? 'last' : 'this';
  const result = await (day === undefined
    ? cli.aweek.reviews.weekly({ agent, week: parseWeek(week ?? usual, timeZone) })
    : cli.aweek.reviews.daily({ agent, date: parseDay(day, timeZone) }));
  cli.show(result, (shown) => [
    pageLines(shown),
    shown.drafts.length > 1 && ['', 'To approve them all:', nextStep(`aweek plan approve${agent ? ` ${agent}` : ''}`)],
    issueLines(shown.issues),
  ]);
}
