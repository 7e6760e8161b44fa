import { breakdownOf, DIMENSIONS, type Dimension, type Row } from '../../core/budget/breakdown.ts';
import { formatTokens, formatUsd } from '../../core/budget/usage.ts';
import { table } from '../layout.ts';
import type { Session } from '../session.ts';
import { bold, dim, type Lines, warn } from '../terminal.ts';
import { parseWeek } from '../typed.ts';
import { issueLines } from '../views/prose.ts';

const WEEKS_SHOWN = 12;

interface UsageOptions {
  by?: Dimension[];
  week?: string;
  from?: string;
  to?: string;
  csv?: boolean;
}

function usageTable(by: readonly Dimension[], rows: readonly Row[]): Lines {
  const ordered = by.includes('week') || by.length > 1 ? rows : rows.toSorted((a, b) => b.tokens - a.tokens);
  const cells = ordered.map((row) => [
    ...by.map((dimension) => row[dimension] ?? ''),
    String(row.runs),
    `${row.estimated ? '~' : ''}${formatTokens(row.tokens)}`,
    formatUsd(row.costUsd),
  ]);
  const headings = [...by, 'runs', 'tokens', 'cost'].map((name) => name.replace(/^./, (first) => first.toUpperCase()));
  return [table(headings, cells, { right: [0, 1, 2].map((offset) => by.length + offset) }), ''];
}

export async function usage(cli: Session, agent: string | undefined, options: UsageOptions): Promise<void> {
  const [from, to] = [options.from ?? options.week, options.to ?? options.week].map(
    (typed) => typed && parseWeek(typed, cli.config.timeZone),
  );
  if (options.csv) {
    const result = await cli.aweek.usage.csv({ agent, from, to, by: options.by });
    if (cli.options.json) return cli.show(result, () => []);
    for (const { message } of result.issues) warn(message);
    return void process.stdout.write(result.csv);
  }
  const breakdown = (by: Dimension[]): ReturnType<typeof cli.aweek.usage.breakdown> =>
    cli.aweek.usage.breakdown({ agent, from, to, by });
  if (cli.options.json) return cli.show(await breakdown(options.by ?? [...DIMENSIONS]), () => []);

  // Weeks are asked for apart, since crossing them with the rest makes thousands of rows that no table shows.
  const result = await breakdown(options.by ?? ['agent', 'model', 'source']);
  const weeks = options.by ? [] : (await breakdown(['week'])).rows.slice(-WEEKS_SHOWN);
  cli.show(result, ({ by, rows, total, issues }) => {
    if (rows.length === 0) return ['Nothing was spent.', issueLines(issues)];
    const apart = (dimension: Dimension): Lines => usageTable([dimension], breakdownOf(rows, [dimension]).rows);
    const span = from === to ? from && ` in ${from}` : `${from ? ` from ${from}` : ''}${to ? ` to ${to}` : ''}`;
    return [
      options.by ? usageTable(by, rows) : [by.map(apart), usageTable(['week'], weeks)],
      bold(`Total${span ?? ' on record'}: ${formatTokens(total.tokens)} tokens, ${formatUsd(total.costUsd)}`),
      total.estimated && dim('~ holds a step whose usage could not be read, and was estimated.'),
      issueLines(issues),
    ];
  });
}
