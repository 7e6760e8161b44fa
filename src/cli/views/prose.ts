// The pieces that most commands' output is made of. They take text that `Session.show` has made safe.

import { type Budget, budgetRemarks, describeBudget, shareUsed, WARN_AT } from '../../core/budget/budget.ts';
import type { Explanation } from '../../core/schedule/explain.ts';
import { ARROW, quoted } from '../../core/text/quote.ts';
import { DAY, toMs } from '../../core/time/instant.ts';
import { formatLocal } from '../../core/time/time.ts';
import { fit, pad, widthOf, wrap } from '../layout.ts';
import { bold, columns, cyan, dim, green, type Lines, type Paint, red, yellow } from '../terminal.ts';

export const plain: Paint = (text) => text;

export function heading(title: string, aside?: string): string {
  const tail = aside ? `  ${aside}` : '';
  const shown = fit(title, Math.max(20, columns() - widthOf(tail)));
  return bold(shown) + dim(fit(tail, columns() - widthOf(shown)));
}

export function paragraph(text: string | undefined, indent = '', paint: Paint = plain): Lines {
  return text ? wrap(text, indent).map(paint) : [];
}

/** An agent's words. */
export function quotation(text: string | undefined, indent = '', paint: Paint = plain): Lines {
  return paragraph(quoted(text), indent, paint);
}

/** A command to type. It is never cut or wrapped, so that it can be pasted. */
export function nextStep(command: string | undefined, indent = ''): Lines {
  return command ? command.split('\n').map((line, at) => `${indent}${dim(at ? ' ' : ARROW)} ${cyan(line)}`) : [];
}

export function explanation({ reason, mend }: Partial<Explanation>, indent = '', paint: Paint = plain): Lines {
  return [paragraph(reason, indent, paint), nextStep(mend, indent)];
}

/** Labelled values in two columns. A value that is absent leaves its row out. */
export function fields(rows: Record<string, string | undefined | false>): Lines {
  const shown = Object.entries(rows).flatMap(([label, value]) => (value ? { label, value } : []));
  const indent = ' '.repeat(Math.max(0, ...shown.map(({ label }) => label.length)) + 2);
  return shown.map(({ label, value }) =>
    wrap(value, indent).map((line, at) => (at ? line : dim(pad(label, indent.length)) + line.slice(indent.length))),
  );
}

/** A titled part after a blank line, or nothing when it has no lines. */
export function section(title: string, lines: readonly Lines[]): Lines {
  return lines.length > 0 ? ['', bold(title), lines] : [];
}

export function diffLines(diff: string): Lines {
  const paintOf = (line: string): Paint => (line.startsWith('+') ? green : line.startsWith('-') ? red : dim);
  return diff
    .trimEnd()
    .split('\n')
    .map((line) => paragraph(line, '  ', paintOf(line)));
}

/** Files that could not be read. */
export function issueLines(issues: readonly { message: string }[]): Lines {
  return issues.length > 0 ? ['', issues.map(({ message }) => paragraph(message, '', red))] : [];
}

/** `Mon 09:00` */
export function dayAndTime(instant: string, timeZone: string): string {
  return formatLocal(instant, timeZone).replace(/ \S+ /, ' ');
}

/** `Mon 09:00` while the weekday leaves no doubt, and else `2027-01-11 09:00`. */
export function nearTime(instant: string, timeZone: string): string {
  const near = Math.abs(toMs(instant) - Date.now()) < 6 * DAY;
  return near ? dayAndTime(instant, timeZone) : formatLocal(instant, timeZone).slice(4);
}

export function withRemarks(figures: string, budget: Budget): string {
  const remarks = budgetRemarks(budget);
  return remarks.length > 0 ? `${figures} (${remarks.join(', ')})` : figures;
}

/** `1.6M of 2M`, in the colour of its danger. */
export function budgetCell(budget: Budget): string {
  const share = shareUsed(budget);
  const words = withRemarks(describeBudget(budget).replace(' tokens', ''), budget);
  return (share >= 1 ? red : share >= WARN_AT ? yellow : plain)(words);
}
