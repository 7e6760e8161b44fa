// The one rule for what a secret is: by its mark, its name or its shape. docs/secrets.md says the same for users.

import type { Variable } from '../text/env-file.ts';
import { percentDecoded } from '../text/text.ts';

export interface Candidate extends Variable {
  /** From a process's environment. That is full of ids which nobody chose, so looking random is not enough there. */
  isInherited?: boolean;
}

/** Tokens that say what they are. They are secret wherever they turn up, whether or not aweek was given them. */
export const KNOWN_TOKEN = String.raw`\b(?:${[
  String.raw`(?:xox[a-z](?:\.xox[a-z])?|xapp)-[\w-]{8,}`,
  String.raw`sk-(?:ant|proj|or|svcacct|admin)-[\w-]{20,}`,
  String.raw`(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|npm_|hf_)[A-Za-z\d]{24,}`,
  String.raw`(?:github_pat_|glpat-)[\w-]{20,}`,
].join('|')})`;
const TOKEN_SHAPE = new RegExp(
  String.raw`^(${KNOWN_TOKEN}|(sk-|[sr]k_|gh[pousr]_|AIza|Bearer )\S{8}|A[KS]IA[A-Z\d]{16}$|eyJ[\w-]+\.[\w-]+\.|-----BEGIN [A-Z ]*PRIVATE KEY)`,
);

/** A name that is a secret's, whatever its value. */
const SECRET_NAME = new RegExp(
  `(${[
    'PASSWORD|PASSWD|PASSPHRASE|PASSCODE|SECRET|TOKEN|MNEMONIC|._PWD?',
    '(^|_)(PASS|PAT|PIN|PHRASE|BEARER_.*)',
    '(API|ACCESS|SECRET|PRIVATE|SIGNING|ENCRYPTION|MASTER|LICENSE)_?KEY(_ID|_BASE)?',
    '_(HEADERS|CONFIG_CONTENT|AUTH_CONTENT|CONNECTION_STRING)',
  ].join('|')})(_?\\d+|_(PROD|PRODUCTION|STAGING|DEV|TEST|LIVE|OLD|NEW))?$`,
);
/** A name that is a secret's unless its value is ordinary: SERVICE_KEY may be one, and AUTH_MODE=browser is not. */
const DOUBTFUL_NAME =
  /(KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|COOKIE)S?(_|$)|(^|_)(AUTH|AUTHORIZATION|SESSION|SALT|SIG)(_|$)/;
/** A name for where something is or what it is called, however odd the value looks. */
const LABEL_NAME = new RegExp(
  `(^|_)(${[
    'MODEL|MODE|TYPE|NAME|USER|HOST|ADDRESS|REGION|BUCKET|CHANNEL|BRANCH|COMMIT|SHA|VERSION|PATH|DIR|FILE',
    '(PUBLIC|PUBLISHABLE|SORT|PRIMARY|PARTITION|FOREIGN|CACHE|PROJECT|OBJECT)_KEY',
  ].join('|')})S?$`,
);

const SAYS_SO = /^(?=[\w-]+$)(.*-(secret|password)(-|$)|(secret|password)-)/i;
const WORD = /^(\p{L}\p{Ll}{0,15}|\p{Lu}{1,15})$/u;
/** Numbers, amounts, versions, dates and times. */
const FIGURES = /^[v+-]?\d[\d\s.,:/+TWZ-]*\p{L}{0,7}$/u;
const MONTH = /\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(r?uary|ch|il|e|y|ust|t|t?ember|ober)?\b\.? /i;
const PLACE = /^(~|\.{0,2})\/[^+=]*$|^[\w.+-]+@[\w-]+\.[\w.-]+$|^([a-z\d-]+\.)+[a-z]{2,}(:\d+)?$/;
const ADDRESS = /^[a-z][\w+:.-]*:\/\/\S*$/i;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Nothing longer is a word, a number or a path. */
const LONGEST_ORDINARY = 300;

const inCapitals = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, '_').toUpperCase();

/** Several words are ordinary too, but not as a key: that is a passphrase. */
function isOrdinary(name: string, value: string): boolean {
  if (ADDRESS.test(value)) return true;
  if (value.length > LONGEST_ORDINARY) return false;
  const words = name.endsWith('KEY') ? [value] : value.split(/[ ,./_-]+/);
  return words.every((word) => WORD.test(word)) || FIGURES.test(value.replace(MONTH, '')) || PLACE.test(value);
}

/** Generated text keeps changing between letters, capitals and digits. A name such as gpt-4o-mini seldom does. */
function looksRandom(value: string): boolean {
  if (value.length < 8 || /\s/.test(value)) return false;
  const changes = value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  const hasLongRun = value.match(/[A-Za-z\d]{20,}/g)?.some((run) => /\d/.test(run) && /\D/.test(run));
  return hasLongRun || UUID.test(value) || (changes >= 3 && changes >= value.length * 0.3);
}

function isSecretAsAWhole({ name: given, value, mark, isInherited }: Candidate): boolean {
  const name = inCapitals(given);
  if (mark === 'secret' || SECRET_NAME.test(name) || TOKEN_SHAPE.test(value)) return true;
  if (LABEL_NAME.test(name)) return false;
  if (SAYS_SO.test(value)) return true;
  if (isOrdinary(name, value)) return false;
  return DOUBTFUL_NAME.test(name) || (!isInherited && !/(^|_)IDS?$/.test(name) && looksRandom(value));
}

/** `//user@server:password@`, as Azure has it, and Oracle's `thin:user/password@`. */
const OTHER_LOGIN = /(?::\/\/[^\s/:@]+@[^\s/:@]+:|:(?:thin|oci):[^\s/@]+\/)([^\s/@]+)@/;

/** `user:password@`, `token@`, and the last step of a webhook's path. */
function secretsInAddress({ name, value }: Candidate): string[] {
  const logins = [...value.matchAll(/(?:^|:\/\/)([^\s/:@"]*)(?::(?!\/\/|\d+\/)([^\s@]{0,500}(?:@[^\s/]{0,500})?))?@/g)];
  const passwords = logins.flatMap(([, user = '', password]) => password || (looksRandom(user) ? user : []));
  const isHook = ADDRESS.test(value) && /hook|ping/i.test(`${name} ${value}`);
  const steps = isHook ? (value.split(/[?#]/, 1)[0] ?? '').split('/').slice(3).filter(looksRandom).slice(-1) : [];
  return [...passwords, ...(OTHER_LOGIN.exec(value)?.slice(1) ?? []), ...steps].flatMap((each) => [
    each,
    percentDecoded(each),
  ]);
}

/** `?token=…`, `Password=…;`, `--api-key='…'`, `"private_key": "…"` and `Authorization: Bearer …`. */
const FIELD = new RegExp(
  String.raw`(?<![\w-])-*(?<name>[A-Za-z][\w-]{0,60})(?:${[
    String.raw`"\s*:\s*"(?<inJson>(?:\\.|[^"\\])*)"`,
    // Only looked at, since it may hold fields of its own.
    `=(?=(?<quoted>'[^']{0,500}'|"[^"]{0,500}"|{[^}]{0,500}}))`,
    String.raw`(?:=|: )(?:Bearer |Basic )?(?<bare>[^\s;&,"']+)(?=(?<more>[^\s;"'=]{0,500}(?![^\s;"']))?)`,
  ].join('|')})`,
  'g',
);

function secretsInFields({ value: text }: Candidate): string[] {
  return [...text.matchAll(FIELD)].flatMap(({ groups: { name = '', inJson, quoted, bare = '', more = '' } = {} }) => {
    const value =
      inJson?.replace(/\\(["\\n])/g, (_, mark) => (mark === 'n' ? '\n' : mark)) ?? quoted?.slice(1, -1) ?? bare;
    // In a connection string, Pwd is a password and not the working folder.
    const isSecret = /^pwd$/i.test(name) || isSecretAsAWhole({ name, value, isInherited: true });
    // Where no other field follows, `&` or a comma may be part of the value.
    return isSecret ? [value, percentDecoded(value), value + more] : secretsInAddress({ name, value });
  });
}

/** What is secret in a variable: its value, parts of it such as the password in an address, both or nothing. */
export function secretsIn(variable: Candidate): string[] {
  if (variable.mark === 'public' || !variable.value) return [];
  const whole = isSecretAsAWhole(variable) ? [variable.value] : [];
  const tokens = variable.value.match(new RegExp(`${KNOWN_TOKEN}|(?<=^Bearer )\\S+`, 'g')) ?? [];
  return [...new Set([...whole, ...tokens, ...secretsInAddress(variable), ...secretsInFields(variable)])];
}

/** What a sample file or a local database has in a secret's place. */
const STAND_IN = /^(password|secret|postgres(ql)?|example|default|change_?me|disabled|enabled|required|undefined)$/i;
const SHORTEST = 6;
const SHORTEST_MARKED = 3;

/** The variable's secrets, but for those that ordinary text is full of, unless the owner has marked them. */
export function secretsToMask(variable: Candidate): string[] {
  return secretsIn(variable).filter((secret) =>
    variable.mark === 'secret' && secret === variable.value
      ? secret.length >= SHORTEST_MARKED
      : secret.length >= SHORTEST && !STAND_IN.test(secret),
  );
}
