import { type Static, type TObject, Type } from '@sinclair/typebox';
import { breakdownOf, type Cell, DIMENSIONS, Dimension, type Row } from '../../core/budget/breakdown.ts';
import { USAGE_AMOUNTS } from '../../core/budget/usage.ts';
import { invalidInput } from '../../core/errors.ts';
import { Described, Slug } from '../../core/fields.ts';
import { checkWeek } from '../../core/time/time.ts';
import type { Project } from '../../store/project.ts';
import { type Issue, readAgent } from '../../store/records/agents.ts';
import { readAround } from '../../store/records/read-around.ts';
import { spenderSlugs } from '../../store/records/spend.ts';
import { readUsage } from '../../store/records/usage.ts';
import { type Context, operation } from '../operation.ts';
import { Week } from '../plan/task-input.ts';

const selection = {
  by: Type.Optional(Type.Array(Dimension, { minItems: 1, description: 'What each row stands for' })),
  agent: Type.Optional(Described(Slug, 'Unset, the team')),
  from: Type.Optional(Described(Week, 'The first week; unset, the first on record')),
  to: Type.Optional(Described(Week, 'The last week; unset, the last on record')),
};

export interface Breakdown {
  timeZone: string;
  by: Dimension[];
  from?: string;
  to?: string;
  rows: Row[];
  total: Row;
  issues: Issue[];
}

/** Deleted agents are among the team. A damaged file refuses the agent that is named, and is an issue for the team. */
function cellsOf(project: Project, named: string | undefined, timeZone: string): { cells: Cell[]; issues: Issue[] } {
  const slugs = spenderSlugs(project);
  if (named) {
    const slug = slugs.includes(named) ? named : readAgent(project, named).slug;
    return { cells: readUsage(project, slug, timeZone), issues: [] };
  }
  const read = slugs.map((slug) =>
    project.derive(`usage ${slug} ${timeZone}`, () =>
      readAround(project, slug, (files) => readUsage(files, slug, timeZone), []),
    ),
  );
  return { cells: read.flatMap(({ result }) => result), issues: read.flatMap(({ issues }) => issues) };
}

function breakDown(input: Static<TObject<typeof selection>>, usual: readonly Dimension[], context: Context): Breakdown {
  const { project } = context;
  const { timeZone } = context.config;
  const [from, to] = [input.from, input.to].map((week) => week && checkWeek(week));
  if (from && to && from > to) throw invalidInput(`${from} comes after ${to}.`, 'Give the earlier week as "from".');
  const { cells, issues } = cellsOf(project, input.agent, timeZone);
  const chosen = cells.filter(({ week }) => week >= (from ?? week) && week <= (to ?? week));
  const by = [...new Set(input.by ?? usual)];
  return { timeZone, by, from, to, ...breakdownOf(chosen, by), issues };
}

const MONTH = '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*';
/** What a spreadsheet would run as a formula, or turn into a number, a date or a truth value. */
const NOT_TEXT = [
  /^(\s*[=+\-@＝＋－＠]|[\t\r])/,
  /^([\d.,:/ -]+(e-?\d+)?|true|false)$/i,
  new RegExp(`^(\\d+-${MONTH}|${MONTH}-\\d+)(-\\d+)?$`, 'i'),
];
const asText = (text: string): string => (NOT_TEXT.some((pattern) => pattern.test(text)) ? `'${text}` : text);

export const operations = {
  breakdown: operation({
    summary: 'Adds up spend by agent (the default), model, source and week',
    effect: 'read',
    input: selection,
    handler: (input, context) => breakDown(input, ['agent'], context),
  }),

  csv: operation({
    summary: 'Exports spend as CSV, by all of agent, model, source and week unless told otherwise',
    effect: 'read',
    input: selection,
    async handler(input, context) {
      const { by, rows, issues } = breakDown(input, DIMENSIONS, context);
      const { stringify } = await import('csv-stringify/sync');
      const csv = stringify(rows, {
        header: true,
        columns: [...by, 'runs', 'tokens', ...USAGE_AMOUNTS, 'estimated'],
        record_delimiter: 'windows',
        quoted_match: /[\r\n;\t]/,
        cast: { boolean: String, string: asText },
      });
      return { csv, issues };
    },
  }),
};
