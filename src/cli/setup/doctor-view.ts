import { plural } from '../../core/text/text.ts';
import type { Check } from '../../skills/doctor/check.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { pad, wrap } from '../layout.ts';
import { cyan, green, type Lines, red, yellow } from '../terminal.ts';

const PAINTS = { ok: green, warn: yellow, fail: red };

const STATUS_WIDTH = 6;

function checkLines(checks: Check[]): Lines {
  const nameWidth = Math.max(...checks.map(({ name }) => name.length)) + 2;
  const indent = ' '.repeat(STATUS_WIDTH + nameWidth);
  return checks.map(({ status, name, message, mend }) => {
    const [first = '', ...rest] = wrap(message, indent);
    const label = PAINTS[status](pad(status, STATUS_WIDTH)) + pad(name, nameWidth);
    return [label + first.trimStart(), rest, mend && wrap(mend, indent).map(cyan)];
  });
}

function verdict(checks: Check[]): string {
  const count = (status: Check['status']): number => checks.filter((check) => check.status === status).length;
  const found = [count('fail') && plural(count('fail'), 'failure'), count('warn') && plural(count('warn'), 'warning')];
  return `${found.filter(Boolean).join(' and ') || 'All is well'}.`;
}

export function doctorLines({
  checks,
  repairs = [],
}: ResultOf<'doctor', 'check'> & Partial<ResultOf<'doctor', 'repair'>>): Lines {
  return [repairs.map((repair) => [wrap(repair, ''), '']), checkLines(checks), '', verdict(checks)];
}
