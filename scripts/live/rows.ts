// The suite's findings, and the table that they are pasted as. A note never quotes a model or names a path.
import { formatTokens } from '../../src/core/budget/usage.ts';
import { SECOND } from '../../src/core/time/instant.ts';

/** Ends a check. `skip` says that it could show nothing either way. */
export class Finding extends Error {
  readonly result: 'fail' | 'skip';

  constructor(result: Finding['result'], note: string) {
    super(note);
    this.result = result;
  }
}

export function must(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Finding('fail', otherwise);
}

export interface Check<Subject> {
  name: string;
  /** What a pass shows. */
  shows: string;
  /** It passes by returning. */
  run(subject: Subject): Promise<void>;
}

export interface Row {
  name: string;
  result: 'pass' | Finding['result'];
  note: string;
  seconds: number;
  tokens?: number;
}

/** `explain` gives the note for an error that is no finding. */
export async function rowOf<Subject>(
  { name, shows, run }: Check<Subject>,
  subject: Subject,
  explain: (error: unknown) => string,
): Promise<Row> {
  const began = Date.now();
  const found = await run(subject).then(
    () => ({ result: 'pass' as const, note: shows }),
    (error: unknown) =>
      error instanceof Finding
        ? { result: error.result, note: error.message }
        : { result: 'fail' as const, note: explain(error) },
  );
  return { name, ...found, seconds: Math.round((Date.now() - began) / SECOND) };
}

export function markdownTable(rows: readonly Row[]): string[] {
  const line = (...cells: (string | number)[]): string =>
    `| ${cells.map((cell) => String(cell).replace(/[|\s]+/g, ' ')).join(' | ')} |`;
  return [
    line('Check', 'Result', 'Tokens', 'Seconds', 'Note'),
    '|---|---|--:|--:|---|',
    ...rows.map(({ name, result, tokens, seconds, note }) =>
      line(name, result === 'fail' ? '**fail**' : result, tokens ? formatTokens(tokens) : '', seconds, note),
    ),
  ];
}
