import clsx from 'clsx';
import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { occurrencesOf } from '../../core/memory/terms.ts';
import { clip, printable } from '../../core/text/text.ts';
import type { Deliverable } from '../api-types.ts';
import { Banner } from '../ui/banner.tsx';
import { Marked, useSoughtTerms } from '../ui/found.tsx';
import { Scroller } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { type Csv, parseCsv } from './csv.ts';
import { fetchText, useLoadedOnce } from './whole-file.ts';

const ROWS_A_PAGE = 100;
const MAX_COLUMNS = 200;
const LONGEST_CELL = 10_000;
const NUMBER = /^[-+−]?[$€£]?\d[\d.,]*\s?[%€]?$/;

interface Paging {
  /** A row on the page that is shown, from 1. Unset, the one that a search found, or the first. */
  row?: number;
  onRow(row: number): void;
}

const figure = (number: number): string => number.toLocaleString('en-US');

export default function CsvTable({ file, ...paging }: { file: Deliverable } & Paging): ReactNode {
  const query = useLoadedOnce(file, async () => parseCsv(await fetchText(file), file.name));
  return <Loaded query={query}>{(csv) => <Table csv={csv} {...paging} />}</Loaded>;
}

/** The first row that holds the most of the terms. */
function bestRow(rows: readonly string[][], terms: readonly string[]): number {
  let best = { row: 1, count: 0 };
  for (const [index, cells] of rows.entries()) {
    if (best.count === terms.length) break;
    const count = new Set(occurrencesOf(terms, cells.join(' ')).map(({ term }) => term)).size;
    if (count > best.count) best = { row: index + 1, count };
  }
  return best.row;
}

function Table({ csv: { header, rows, width, flawedRow }, row, onRow }: { csv: Csv } & Paging): ReactNode {
  const terms = useSoughtTerms();
  const wanted = useMemo(() => Math.min(row ?? bestRow(rows, terms), rows.length), [row, rows, terms]);
  const skipped = Math.max(0, Math.floor((wanted - 1) / ROWS_A_PAGE)) * ROWS_A_PAGE;
  const shown = rows.slice(skipped, skipped + ROWS_A_PAGE);
  const columns = Array.from({ length: Math.min(width, MAX_COLUMNS) }, (_, index) => ({
    index,
    align: shown.every((cells) => !cells[index] || NUMBER.test(cells[index])) ? 'text-right' : 'text-left',
  }));
  const isCut = width > MAX_COLUMNS || shown.some((cells) => cells.some(({ length }) => length > LONGEST_CELL));
  return (
    <>
      {isCut && (
        <Banner title="Part of this table is cut off">
          It shows {MAX_COLUMNS} columns, and {figure(LONGEST_CELL)} characters of a cell. Download it for the rest.
        </Banner>
      )}
      {flawedRow !== undefined && (
        <Banner title={`A quote is out of place near row ${figure(Math.max(1, flawedRow))}`}>
          From there on, cells and rows may have run together.
        </Banner>
      )}
      <RowPager first={skipped + 1} last={skipped + shown.length} total={rows.length} onRow={onRow} />
      <Scroller key={skipped} label="Table" className="max-h-[62dvh] rounded-lg border">
        <table className="w-full border-separate border-spacing-0 tabular-nums">
          <thead className="sticky top-0 bg-muted">
            <tr className="*:border-b *:px-3 *:py-1.5 *:font-medium">
              <th className="w-0 text-right text-faint">
                <span className="sr-only">Row</span>
              </th>
              {columns.map(({ index, align }) => (
                <th key={index} className={align}>
                  <Cell text={header[index] || `Column ${index + 1}`} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="text-soft">
            {[...shown.entries()].map(([place, cells]) => (
              <tr
                key={place}
                ref={skipped + place + 1 === row ? reveal : undefined}
                aria-current={skipped + place + 1 === row || undefined}
                className="align-baseline *:px-3 *:py-1.5 not-last:*:border-b hover:bg-muted/60 aria-[current]:bg-accent/8"
              >
                <th scope="row" className="whitespace-nowrap text-right font-normal text-faint text-xs">
                  {figure(skipped + place + 1)}
                </th>
                {columns.map(({ index, align }) => (
                  <td key={index} className={align}>
                    <Cell text={cells[index] ?? ''} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </>
  );
}

/** Scrolls the table alone, so that the buttons above it stay where they are. */
function reveal(row: HTMLTableRowElement | null): void {
  const scroller = row?.closest('section');
  if (row && scroller) scroller.scrollTop = row.offsetTop - scroller.clientHeight / 2;
}

function Cell({ text }: { text: string }): ReactNode {
  return (
    <span className="inline-block w-max max-w-72 whitespace-pre-wrap align-top">
      <Marked>{printable(clip(text, LONGEST_CELL))}</Marked>
    </span>
  );
}

function RowPager({ first, last, total, onRow }: Record<'first' | 'last' | 'total', number> & Paging): ReactNode {
  if (total <= ROWS_A_PAGE) return null;
  const steps = [
    ['First rows', ChevronsLeft, 1, first > 1],
    ['Previous rows', ChevronLeft, first - ROWS_A_PAGE, first > 1],
    ['Next rows', ChevronRight, last + 1, last < total],
    ['Last rows', ChevronsRight, total, last < total],
  ] as const;
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
      <p role="status" className="mr-auto text-faint tabular-nums max-md:w-full">
        Rows {figure(first)}–{figure(last)} of {figure(total)}
      </p>
      <form action={(form) => onRow(Number(form.get('row')))} className="max-md:mr-auto">
        <input
          name="row"
          type="number"
          required
          min={1}
          max={total}
          aria-label="Go to row"
          placeholder="Go to row"
          className="h-8 w-30 rounded-lg border px-2.5 placeholder:text-faint max-md:text-[1rem]"
        />
      </form>
      <div className="flex gap-1">
        {steps.map(([label, Icon, row, leadsOn]) => (
          <button
            key={label}
            type="button"
            aria-label={label}
            aria-disabled={!leadsOn}
            onClick={() => leadsOn && onRow(row)}
            className={clsx('button w-8 px-0!', !leadsOn && 'cursor-default opacity-40')}
          >
            <Icon size={15} />
          </button>
        ))}
      </div>
    </div>
  );
}
