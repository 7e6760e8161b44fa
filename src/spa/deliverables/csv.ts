import Papa from 'papaparse';

export interface Csv {
  header: string[];
  rows: string[][];
  /** The number of cells in the longest row. */
  width: number;
  /** The first row with a quote that is not closed as it should be, from 1. 0 is the header. */
  flawedRow?: number;
}

const DELIMITERS = [',', ';', '\t', '|'];

/** The header decides. Counting in the rows would mistake decimal commas for delimiters. */
function delimiterOf(text: string): string {
  const start = text.slice(0, 65_536).replace(/^[\r\n]+/, '');
  const cells = (delimiter: string): number =>
    Papa.parse<string[]>(start, { delimiter, preview: 1 }).data[0]?.length ?? 0;
  return DELIMITERS.reduce((best, each) => (cells(each) > cells(best) ? each : best));
}

export function parseCsv(text: string, name: string): Csv {
  const delimiter = /\.tsv$/i.test(name) ? '\t' : delimiterOf(text);
  const { data, errors } = Papa.parse<string[]>(text.replace(/\r\n?/g, '\n'), { delimiter, skipEmptyLines: true });
  return {
    header: data[0] ?? [],
    rows: data.slice(1),
    width: data.reduce((most, row) => Math.max(most, row.length), 0),
    flawedRow: errors[0]?.row,
  };
}
