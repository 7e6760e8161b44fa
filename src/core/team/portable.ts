// Text that can leave this machine: secrets masked, and its own folders replaced by names that `apply` fills in.

import { formsOf, MASKED, maskOf, type Secrets } from '../secrets/mask.ts';
import { secretsToMask } from '../secrets/rule.ts';
import { escapeRegExp } from '../text/text.ts';
import { mapText } from './team.ts';

export interface Places {
  project: string;
  home: string;
}

const PLACE = /\{\{aweek\.(project|home)\}\}/g;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*-----END [A-Z ]*PRIVATE KEY-----/g;
const STANDS_ALONE = /\b(?:https?:\/\/|eyJ|A[KS]IA|AIza)[^\s"'`<>]+/g;
const OPTION = /(?<![\w-])(?:--([a-z][\w-]*) +["']?|(?:-u|--user) +["']?[^\s:]{1,100}:)([^\s"'-][^\s"']*)/g;
/** What follows a colon in a sentence, or in a watcher's `{key: .number}`. */
const WORD_OR_EXPRESSION = /^(\p{L}+|[a-z_]*(\.[a-z_]+)+|\(\..*)\p{P}*$/u;

/** Secrets that the owner typed into a command or a prompt, and that no `.env` lists. */
export function secretsWrittenIn(text: string): string[] {
  const candidates = [
    { name: '', value: ` ${text}` },
    ...(text.match(STANDS_ALONE) ?? []).map((value) => ({ name: '', value })),
    ...[...text.matchAll(OPTION)].map(([, name = 'password', value = '']) => ({ name, value })),
  ];
  const isProseOrCode = (found: string): boolean => WORD_OR_EXPRESSION.test(found) && text.includes(`: ${found}`);
  const found = candidates.flatMap((candidate) => secretsToMask({ ...candidate, isInherited: true }));
  // `$TOKEN` and `<your token>` only say where one goes.
  return [
    ...(text.match(PRIVATE_KEY) ?? []),
    ...found.filter((each) => !/^[$<{[`]/.test(each) && !isProseOrCode(each)),
  ];
}

export function toPortable<Value>(value: Value, places: Places, known: Secrets): Value {
  const named = Object.entries(places)
    .filter(([, path]) => path.length > 1)
    .sort(([, a], [, b]) => b.length - a.length);
  return mapText(value, (text) => {
    const forms = [...known.forms, ...formsOf(secretsWrittenIn(text))].sort((a, b) => b.length - a.length);
    return named.reduce(
      (result, [name, path]) =>
        result.replace(new RegExp(`(?<![\\w.}])${escapeRegExp(path)}(?![\\w-]|\\.\\w)`, 'g'), `{{aweek.${name}}}`),
      maskOf({ ...known, forms })(text),
    );
  });
}

export function fromPortable<Value>(value: Value, places: Places): Value {
  return mapText(value, (text) => text.replace(PLACE, (_, name: keyof Places) => places[name]));
}

export const holdsMask = (value: unknown): boolean => JSON.stringify(value ?? '').includes(MASKED);
