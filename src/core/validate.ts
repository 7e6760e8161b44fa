import type { Static, TSchema } from '@sinclair/typebox';
import type { Ajv, ErrorObject, Options, ValidateFunction } from 'ajv';
import { closest, distance } from 'fastest-levenshtein';
import { BUILT_VALIDATORS } from './built-validators.ts';
import type { AweekError } from './errors.ts';
import { loadAjv } from './on-demand.cjs';
import { clip } from './text/text.ts';

/** The build compiles with these too, so a validator says the same whenever it was compiled. */
export const AJV_OPTIONS: Options = {
  meta: false,
  validateSchema: false,
  strict: false,
  verbose: true,
  discriminator: true,
};

let ajv: Ajv | undefined;
const validators = new WeakMap<TSchema, ValidateFunction>();

function compile(schema: TSchema): ValidateFunction {
  ajv ??= new (loadAjv())(AJV_OPTIONS);
  return ajv.compile(schema);
}

function builtFor(schema: TSchema): ValidateFunction | undefined {
  const json = JSON.stringify(schema);
  return BUILT_VALIDATORS.find(([length, load]) => length === json.length && load().json === json)?.[1]().validate;
}

function validatorFor(schema: TSchema): ValidateFunction {
  const validator = validators.get(schema) ?? builtFor(schema) ?? compile(schema);
  validators.set(schema, validator);
  return validator;
}

export function conforms<Schema extends TSchema>(schema: Schema, value: unknown): value is Static<Schema> {
  return validatorFor(schema)(value);
}

/** ` Did you mean "x"?` when one of the names is near the word, else nothing. */
export function didYouMean(word: string, names: readonly string[]): string {
  if (names.length === 0) return '';
  const typed = word.slice(0, 100).toLowerCase();
  const lowered = names.map((name) => name.toLowerCase());
  const nearest = closest(typed, lowered);
  return distance(typed, nearest) <= Math.max(2, typed.length / 3)
    ? ` Did you mean "${names[lowered.indexOf(nearest)]}"?`
    : '';
}

function explain(error: ErrorObject): string {
  const place = error.instancePath
    .slice(1)
    .replace(/\/(\d+)/g, '[$1]')
    .replaceAll('/', '.');
  const field = (name: string): string => `"${place ? `${place}.` : ''}${name}"`;
  const subject = place ? `"${place}"` : 'The value';
  const got = `, not ${clip(JSON.stringify(error.data) ?? 'nothing', 60)}.`;
  const expected: unknown = error.parentSchema?.expected;
  switch (error.keyword) {
    case 'required':
      return `${field(error.params.missingProperty)} is missing.`;
    case 'additionalProperties': {
      const name: string = error.params.additionalProperty;
      return `${field(clip(name, 60))} is not a known field.${didYouMean(name, Object.keys(error.parentSchema?.properties ?? {}))}`;
    }
    case 'enum':
      return `${subject} must be one of ${error.params.allowedValues.join(', ')}${got}`;
    case 'maxLength':
      return `${subject} is longer than the limit of ${error.params.limit} characters.`;
    case 'maxItems':
      return `${subject} has more than the limit of ${error.params.limit} items.`;
    default:
      return `${subject} ${expected ? `must be ${expected}` : error.message}${got}`;
  }
}

/** The value, typed. `refuse` turns a sentence about the first flaw into the error to throw. */
export function validate<Schema extends TSchema>(
  schema: Schema,
  value: unknown,
  refuse: (flaw: string) => AweekError,
): Static<Schema> {
  const validator = validatorFor(schema);
  if (validator(value)) return value;
  // Of a union's errors the deepest belongs to the branch that was meant; the last speaks for the union itself.
  const errors = validator.errors ?? [];
  throw refuse(explain(errors.reduce((a, b) => (b.instancePath.length >= a.instancePath.length ? b : a))));
}
