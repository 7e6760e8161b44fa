import { isActive, reviewPage } from '../../core/review/review-page.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { wrap } from '../layout.ts';
import { bold, dim, type Lines } from '../terminal.ts';
import { issueLines, nextStep } from '../views/prose.ts';

/** The page's markdown, set for a terminal. Backticks are kept for aweek's own commands. */
function pageLines(result: ResultOf<'reviews', 'weekly'>): Lines {
  const lines = reviewPage(result, (text) => text.replaceAll('`', "'")).split('\n');
  return lines.filter(Boolean).map((line, index) => {
    const [, marks = '', text = '', command] = /^(#+ |- )?(.*?)(?: `(.*)`)?$/.exec(line) ?? [];
    if (marks === '### ') return dim(text);
    if (marks.startsWith('#')) return [index > 0 && '', bold(text)];
    if (!marks) return wrap(text);
    const commands = command?.split('` or `').map((each) => nextStep(each, '  '));
    return [wrap(text, '  ').map((each, at) => (at === 0 ? `-${each.slice(1)}` : each)), commands];
  });
}

/** `isLastWeekUnasked` is Monday's default, whose page is empty for a team that began today. */
export function reviewLines(
  review: ResultOf<'reviews', 'weekly'>,
  agent: string | undefined,
  isLastWeekUnasked = false,
): Lines {
  const thisWeek = nextStep(`aweek review${agent ? ` ${agent}` : ''} --week this`);
  return [
    pageLines(review),
    isLastWeekUnasked && !review.agents.some(isActive) && ['That was last week. For this one:', thisWeek],
    review.drafts.length > 1 && ['', 'To approve them all:', nextStep(`aweek plan approve${agent ? ` ${agent}` : ''}`)],
    issueLines(review.issues),
  ];
}
