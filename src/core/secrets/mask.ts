// Replacing secrets in text and in records. rule.ts says which values they are.
import { escapeRegExp } from '../text/text.ts';
import { KNOWN_TOKEN } from './rule.ts';
import { overlappingSpansOf, replaceSpans, spansOf } from './spans.ts';

export const MASKED = '[secret]';
/** In bytes. A larger deliverable is not searched for secrets. */
export const MAX_MASKED_FILE = 16 * 1024 * 1024;

/** Returns a copy of any JSON value with the secrets in its strings replaced. */
export type Mask = <Value>(value: Value) => Value;

export interface Secrets {
  /** From `formsOf`. */
  forms: readonly string[];
  /** These are left alone even if they look like tokens. */
  publicValues?: readonly string[];
}

const SHORTEST_LINE = 6;
/** A pattern cannot hold a very long text, so a longer form is masked piece by piece. */
const PIECE = /.{10000}(?=.{100})|.+/gs;

/** Each secret as it is, JSON-escaped, URL-encoded and line by line. Longest first. */
export function formsOf(secrets: readonly string[]): string[] {
  const forms = secrets.flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret.replace(/\p{Cs}/gu, '')),
    ...secret.split(/\r?\n/).filter((line) => line.trim().length >= SHORTEST_LINE),
  ]);
  return [...new Set(forms.flatMap((form) => form.match(PIECE) ?? []))].sort((a, b) => b.length - a.length);
}

const WORD_OR_NUMBER = /^([A-Za-z][a-z]{0,14}|\d{1,15})$/;

/** A password that is a word or a number is not looked for inside a longer one. */
function patternOf(form: string): string {
  if (!WORD_OR_NUMBER.test(form)) return escapeRegExp(form);
  // The n of an escaped line break is no part of the word.
  return String.raw`(?<!(?<!\\)[A-Za-z\d])${form}(?![A-Za-z\d])`;
}

/** What aweek and other programs leave where they have cut a text. */
const CUTS = /(…|\.\.\.|\n\[\d+ bytes left out\]\n)/;
const SHORTEST_PIECE = 4;

/** How much of the text's end is the start of the secret. */
function startAtEnd(text: string, secret: string): number {
  const head = secret.slice(0, SHORTEST_PIECE);
  for (let at = text.indexOf(head, text.length - secret.length); at >= 0; at = text.indexOf(head, at + 1))
    if (secret.startsWith(text.slice(at))) return text.length - at;
  return 0;
}

/** How much of the text's start is the end of the secret. */
function endAtStart(text: string, secret: string): number {
  const head = text.slice(0, SHORTEST_PIECE);
  if (head.length < SHORTEST_PIECE) return 0;
  for (let at = secret.indexOf(head); at >= 0; at = secret.indexOf(head, at + 1))
    if (text.startsWith(secret.slice(at))) return secret.length - at;
  return 0;
}

/**
 * Some text is cut before it can be masked: by a process that knows no secrets, or before its secret was listed, as a
 * stored title is. What is left of a secret on either side of the cut is masked too, unless it is just a word.
 */
function maskAtCuts(text: string, forms: readonly string[]): string {
  const isTelling = (piece: string): boolean => piece !== '' && !/^[A-Za-z][a-z]{0,7}$/.test(piece.trim());
  const parts = text.split(CUTS);
  const masked = parts.map((given, index) => {
    let part = given;
    for (const form of index % 2 === 0 ? forms : []) {
      const end = index > 0 ? endAtStart(part, form) : 0;
      if (isTelling(part.slice(0, end))) part = MASKED + part.slice(end);
      const start = part.length - (index < parts.length - 1 ? startAtEnd(part, form) : 0);
      if (isTelling(part.slice(start))) part = part.slice(0, start) + MASKED;
    }
    return part;
  });
  return masked.join('');
}

/** Fields in which aweek keeps its own words, names and times. Programs depend on them, and they tell nothing. */
const OWN_FIELD = new RegExp(
  `^(${[
    'type|kind|next|for|cause|outcome|action|priority|status|state|waitsFor|author|access|isolation|ifMissed|code',
    'account|runner|model|agents?|slug|to|from|chain|id|(task|run|routine)Ids?|slackThread|timeZone',
    'at|\\w+At|since|date|days?|weeks?|period|nextRuns',
  ].join('|')})$`,
);
/** The same, in a field that may also hold other things. */
const OWN_VALUE =
  /^(\d{4}-(W\d\d|\d\d-\d\d(T[\d:.]+Z)?)|(task|run|routine)-(\d{8}T\d{6}-)?[\da-f]{8,12}|plan|routine|inbox)$/;

/** Applies `change` to every string of a JSON value, but for aweek's own fields. */
export function outsideOwnFields(change: (text: string) => string): Mask {
  const visit = (value: unknown, field: string, isOurs: boolean): unknown => {
    if (typeof value === 'string')
      return isOurs && field && (OWN_FIELD.test(field) || OWN_VALUE.test(value)) ? value : change(value);
    if (Array.isArray(value)) return value.map((item) => visit(item, field, isOurs));
    if (typeof value !== 'object' || value === null) return value;
    // A tool call's `input` is the model's, whatever its fields are called.
    const entries = Object.entries(value).map(([key, item]) => [
      isOurs ? key : change(key),
      visit(item, key, isOurs && key !== 'input'),
    ]);
    return Object.fromEntries(entries);
  };
  return <Value>(value: Value) => visit(value, '', true) as Value;
}

const ANY_KNOWN_TOKEN = new RegExp(KNOWN_TOKEN, 'g');

export function maskOf({ forms, publicValues = [] }: Secrets): Mask {
  // Text is masked more than once, and a marked secret may be the word "secret".
  const anyForm = new RegExp([escapeRegExp(MASKED), ...forms.map(patternOf)].join('|'), 'g');
  return outsideOwnFields((text) => {
    const tokens = spansOf(text, ANY_KNOWN_TOKEN).filter((span) => !publicValues.includes(text.slice(...span)));
    const masked = replaceSpans(text, [...overlappingSpansOf(text, anyForm), ...tokens], MASKED);
    return forms.length > 0 && CUTS.test(masked) ? maskAtCuts(masked, forms) : masked;
  });
}
