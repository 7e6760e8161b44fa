// The schema pieces that stored records and operation inputs share.
import { type Static, type TObject, type TProperties, type TSchema, type TUnsafe, Type } from '@sinclair/typebox';

/** A schema may carry `expected`, which error messages quote in place of a pattern. */
export const Slug = Type.String({
  pattern: '^[a-z0-9]+(-[a-z0-9]+)*$',
  maxLength: 64,
  expected: 'lowercase letters and digits joined by hyphens, such as "release-writer"',
});

export const Instant = Type.String({
  pattern: '^\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])T([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d+)?Z$',
  expected: 'a UTC instant such as "2026-12-28T09:00:00Z"',
});

export const LocalDate = Type.String({ pattern: '^\\d{4}-\\d\\d-\\d\\d$', expected: 'a date such as "2026-12-28"' });

/** Task, run, routine and notification ids. They become file names. */
export const Id = Type.String({
  pattern: '^[A-Za-z0-9][\\w-]*$',
  maxLength: 128,
  expected: 'an id such as "task-1a2b3c4d"',
});

/** A full hash, in a SHA-1 or a SHA-256 repository. */
export const COMMIT_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
export const Commit = Type.String({ pattern: COMMIT_ID.source, expected: "a commit's full hash" });

export const SlackThread = Type.String({
  pattern: '^slack:[A-Z0-9]+:\\d+\\.\\d+$',
  maxLength: 100,
  expected: 'a thread such as "slack:D0123ABCD:1767225600.000100"',
});

export const Count = Type.Integer({ minimum: 0 });

export function Text(maxLength: number, description?: string): ReturnType<typeof Type.String> {
  return Type.String({ pattern: '\\S', maxLength, expected: 'text that is not empty', description });
}

export function OneOf<const Values extends readonly string[]>(
  values: Values,
  options: { description?: string; default?: Values[number] } = {},
): TUnsafe<Values[number]> {
  return Type.Unsafe<Values[number]>({ type: 'string', enum: values, ...options });
}

export function Described<Schema extends TSchema>(schema: Schema, description: string): Schema {
  return { ...schema, description };
}

/** An object that refuses unknown fields, so that a misspelt one is never silently dropped. */
export function Exactly<Fields extends TProperties>(fields: Fields): TObject<Fields> {
  return Type.Object(fields, { additionalProperties: false });
}

/** Highest first. */
export const PRIORITIES = ['critical', 'high', 'medium', 'low'] as const;
export const Priority = OneOf(PRIORITIES);
export type Priority = Static<typeof Priority>;

/** Lowest first. */
export const ACCESS_LEVELS = ['read', 'edit', 'shell'] as const;
export const Access = OneOf(ACCESS_LEVELS);
export type Access = Static<typeof Access>;

export const RUNNER_NAMES = ['opencode', 'claude'] as const;
export const RunnerName = OneOf(RUNNER_NAMES);
export type RunnerName = Static<typeof RunnerName>;

export const Title = Text(200);
export const Prompt = Text(100_000);
export const Command = Text(10_000, 'A shell command, run in the project folder');
export const Model = Text(200, 'As the runner names it: "sonnet" in Claude Code, "provider/model" in OpenCode');

const WEEKDAY = '(mon|tue|wed|thu|fri|sat|sun)';
const WEEKDAYS = `${WEEKDAY}(-${WEEKDAY})?`;
const CLOCK = '([01]\\d|2[0-3]):[0-5]\\d';

export const Hours = Type.String({
  pattern: `^(always|(${WEEKDAYS}(,${WEEKDAYS})* )?${CLOCK}-(${CLOCK}|24:00))$`,
  expected: 'hours such as "22:00-06:00" or "mon-fri 09:00-17:00", or "always"',
});
