/** After a month's name, as in "march 12 noon", a number is the date. */
const NOT_A_DATE = '(?<=^| )(?<!\\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* )';

function spellings(word: string, half: string): RegExp {
  const twelve = `12(?:[:.]00)?(?: ?${half}| o['’]?clock)?`;
  return new RegExp(`${NOT_A_DATE}${twelve} ?${word}\\b|\\b${word} 12(?:[:.]00(?: ?${half})?| ?${half})(?= |$)`, 'g');
}

/** "12 noon" and "12:00 midnight" each name one time, so they become the bare word. Takes lowercase text. */
export function foldClockWords(text: string): string {
  return text
    .replace(/\bmidday\b/g, 'noon')
    .replace(spellings('noon', 'pm'), 'noon')
    .replace(spellings('midnight', 'am'), 'midnight');
}

/** What is left after folding, such as "9 noon" or "12pm midnight", contradicts itself. */
export function findContradiction(folded: string): string | undefined {
  return new RegExp(`${NOT_A_DATE}(?:\\d\\d?(?:[:.]\\d\\d)?|12\\S* ?[ap]m) (?:noon|midnight)\\b`).exec(folded)?.[0];
}
