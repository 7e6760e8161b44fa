import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom } from '../../../test/support/properties.ts';
import { parseCsv } from './csv.ts';

const cell = textFrom(...'a1,;|\t" \né');
const tables = fc.integer({ min: 2, max: 4 }).chain((width) => {
  const row = (each: fc.Arbitrary<string>) => fc.array(each, { minLength: width, maxLength: width });
  const name = fc.constantFrom('Name', 'Price (EUR)', 'Said "hi"', 'Two\nlines', '日付', '');
  return fc.record({ header: row(name), rows: fc.array(row(cell), { maxLength: 4 }) });
});

test("another library's table is read back, whatever its delimiter, quoting and line ends", () => {
  const options = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    record_delimiter: fc.constantFrom('\n', '\r\n', '\r'),
    quoted: fc.boolean(),
    eof: fc.boolean(),
    bom: fc.boolean(),
  });
  const holds = fc.property(tables, options, ({ header, rows }, saved) => {
    const text = stringify([header, ...rows], { ...saved, quoted_match: /\n/ });
    expect(parseCsv(text, 'report.csv')).toEqual({ header, rows, width: header.length });
  });
  fc.assert(holds, seeded(200));
});

test('a quote that is never closed is reported on the row that shows it, whatever empty lines come before', () => {
  const lines = fc.array(fc.constantFrom('1,2', '"x\n\ny",2', ''), { maxLength: 6 });
  const holds = fc.property(lines, (before) => {
    const { rows, flawedRow } = parseCsv(['a,b', ...before, '3,"open', '4,5'].join('\n'), 'report.csv');
    expect(rows[(flawedRow ?? 0) - 1]?.[0]).toBe('3');
  });
  fc.assert(holds, seeded(50));
});
