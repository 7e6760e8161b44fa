// How text is cut up for search. Letter case and accents make no difference. Scripts that put no spaces between
// their words are indexed by single characters and by pairs.
import { clip, oneLine } from '../text/text.ts';

const UNSPACED =
  '\\u0e00-\\u0eff\\u3005\\u3041-\\u30fa\\u30fc-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\u{20000}-\\u{323af}';
const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, 'gu');
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const LETTER_OR_WORD = new RegExp(`([${UNSPACED}])|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const ASCII_WORD = /[a-z0-9]+/g;
const ASCII = /^[\t-~]*$/;
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
const COMMON = new Set(
  'a about an and are as at be by did do for from how i in is it of on or that the this to was we what when which with you'.split(
    ' ',
  ),
);

const LONGEST_TERM = 40;
const MAX_QUERY_TERMS = 64;
const PASSAGE_SIZE = 1000;

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
}

function pairsOf(run: string): string[] {
  return [...run].flatMap((character, index, all) => (index > 0 ? all[index - 1] + character : []));
}

function cut(text: string, split: (run: string) => string[]): string[] {
  const words = ASCII.test(text)
    ? text.toLowerCase().match(ASCII_WORD)
    : fold(text)
        .replace(UNSPACED_RUN, (run) => ` ${split(run).join(' ')} `)
        .match(WORD);
  return (words ?? []).map((word) => word.slice(0, LONGEST_TERM));
}

export function termsOf(text: string): string[] {
  return cut(text, (run) => [...run, ...pairsOf(run)]);
}

/** Terms of three letters or more also match the words that they begin. */
export function matchesAsPrefix(term: string): boolean {
  return term.length > 2;
}

/** Common English words are dropped unless there are no others, and so is the s of a plural. */
export function queryTermsOf(query: string): string[] {
  const all = cut(query, (run) => ([...run].length > 1 ? pairsOf(run) : [run]));
  const telling = all.filter((term) => !COMMON.has(term));
  const terms = (telling.length > 0 ? telling : all).map((term) => term.replace(/(?<=[a-z]{2}[a-rt-z])s$/, ''));
  return [...new Set(terms)].slice(0, MAX_QUERY_TERMS);
}

export interface Occurrence {
  start: number;
  end: number;
  term: string;
}

/** Where a query's terms stand in the text, in order and without overlap. */
export function occurrencesOf(terms: readonly string[], text: string): Occurrence[] {
  const found: Occurrence[] = [];
  for (const { 0: piece, 1: unspaced, index } of terms.length > 0 ? text.matchAll(LETTER_OR_WORD) : []) {
    const [word = ''] = termsOf(piece);
    const term = terms.find((each) =>
      unspaced ? text.startsWith(each, index) : matchesAsPrefix(each) ? word.startsWith(each) : word === each,
    );
    const start = Math.max(index, found.at(-1)?.end ?? 0);
    if (term) found.push({ start, end: index + (unspaced ? term : piece).length, term });
  }
  return found;
}

/** A long text in pieces that end at a line's end, or failing that between words. */
export function passagesOf(text: string): string[] {
  const passages: string[] = [];
  for (let start = 0; start < text.length; ) {
    const window = text.slice(start, start + PASSAGE_SIZE);
    const breaks = window.length < PASSAGE_SIZE ? [] : ['\n', ' ', '。'].map((mark) => window.lastIndexOf(mark) + 1);
    const length = breaks.find((at) => at > PASSAGE_SIZE / 2) ?? window.length;
    passages.push(window.slice(0, length));
    start += length;
  }
  return passages;
}

/** At most `room` characters of the passage on one line, from a little before its first match. */
export function excerptOf(passage: string, terms: readonly string[], room: number): string {
  const text = oneLine(passage.replace(/^(#+|>)( |$)/gm, ''));
  if (text.length <= room) return text;
  const first = [...text.matchAll(/\S{1,30}/gu)].find(([piece]) =>
    termsOf(piece).some((word) => terms.some((term) => word.startsWith(term))),
  );
  const from = Math.min((first?.index ?? 0) - Math.floor(room / 4), text.length - room + 1);
  return clip(from > 0 ? `…${text.slice(from).replace(/^(\S{0,20} |[\uDC00-\uDFFF])/, '')}` : text, room);
}
