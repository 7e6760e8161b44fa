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
  const start = text.slice(0, 65_536).replace(/^\n+/, '');
  const readings = DELIMITERS.map((delimiter) => {
    const { data, errors } = Papa.parse<string[]>(start, { delimiter, preview: 1 });
    return { delimiter, cells: data[0]?.length ?? 0, isSound: errors.length === 0 };
  });
  // With the wrong delimiter, a quoted cell runs on into the rows and may be split there.
  const [best] = readings
    .filter(({ cells }) => cells > 1)
    .sort((a, b) => Number(b.isSound) - Number(a.isSound) || b.cells - a.cells);
  return best?.delimiter ?? ',';
}

const hasCells = (row: string[]): boolean => row.length > 1 || row[0] !== '';

export function parseCsv(saved: string, name: string): Csv {
  const text = saved.replace(/\r\n?/g, '\n');
  const delimiter = /\.tsv$/i.test(name) ? '\t' : delimiterOf(text);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter });
  const [header = [], ...rows] = data.filter(hasCells);
  return {
    header,
    rows,
    width: rows.reduce((most, row) => Math.max(most, row.length), header.length),
    flawedRow: errors[0] && data.slice(0, errors[0].row).filter(hasCells).length,
  };
}
