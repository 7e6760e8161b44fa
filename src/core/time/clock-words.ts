/** A time of day among other words, with the "at" before it. */
export const CLOCK = /(?:^| )(?:at )?(noon|midnight|\d\d?(?:[:.]\d\d)?(?: ?[ap]m)?)(?= |$)/;

/** After a month's name, as in "march 12 noon", a number is the date. */
const NOT_A_DATE = '(?<=^| )(?<!\\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* )';

function spellings(word: string, half: string): RegExp {
  const twelve = `12(?:[:.]00)?(?: ?${half}| o['’]?clock)?`;
  return new RegExp(`${NOT_A_DATE}${twelve} ?${word}\\b|\\b${word} 12(?:[:.]00(?: ?${half})?| ?${half})(?= |$)`, 'g');
}

/** Gives each time one spelling: "12 noon" becomes "noon", "5 p.m." "5 pm" and "5 o'clock" "5:00". Takes lowercase text. */
export function foldClockWords(text: string): string {
  return text
    .replace(/(?<=\d ?)([ap])\.? ?m\b\.?/g, '$1m')
    .replace(/\bmidday\b/g, 'noon')
    .replace(spellings('noon', 'pm'), 'noon')
    .replace(spellings('midnight', 'am'), 'midnight')
    .replace(/(?<=(?:^| )\d\d?) ?o['’]?clock\b/g, ':00');
}

/** What is left after folding, such as "9 noon" or "12pm midnight", contradicts itself. */
export function findContradiction(folded: string): string | undefined {
  return new RegExp(`${NOT_A_DATE}(?:\\d\\d?(?:[:.]\\d\\d)?|12\\S* ?[ap]m) (?:noon|midnight)\\b`).exec(folded)?.[0];
}
