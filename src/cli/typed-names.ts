// Operations name their input by its JSON fields. Someone who typed a plain command knows only its flags and arguments.
import type { CommandUnknownOpts } from '@commander-js/extra-typings';

/** The flags and arguments that fill a field of another name. */
const FILLED_BY: Record<string, string[]> = {
  at: ['on'],
  command: ['verify'],
  fact: ['add'],
  files: ['produces'],
  hosts: ['host'],
  id: ['task', 'routine'],
  maxRunsPerDay: ['max-runs'],
  objectiveId: ['objective'],
  query: ['words'],
  readPaths: ['read-path'],
  runAt: ['at'],
  systemPrompt: ['prompt'],
  taskTokenLimit: ['task-budget'],
  text: ['words'],
  timeoutSec: ['timeout'],
  to: ['agent'],
  tokenLimit: ['budget'],
  trusts: ['trust'],
  weeklyTokenLimit: ['budget'],
  weeklyUsdLimit: ['usd-budget'],
  workingHours: ['hours'],
  yieldMinutes: ['hold-off'],
};

const UNITS: Record<string, string> = { timeoutSec: ' seconds', yieldMinutes: ' minutes' };

/** The fields that operations name in their own sentences. Any other word in quotes may be a title or a file's. */
const IN_SENTENCES = /"(when|cron|rrule|every|after|watch|maxRunsPerDay|gate|verify|from|at)"/g;
const SUBJECT = /^"(?:[\w[\]]+\.)*(\w+)(?:\[\d+\])?"(?= must | is longer | has more | is missing)/;

function typedName(field: string, command: CommandUnknownOpts): string | undefined {
  const own = field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  for (const name of [own, ...(FILLED_BY[field] ?? [])]) {
    if (command.options.some(({ long }) => long === `--${name}`)) return `--${name}`;
    if (command.registeredArguments.some((argument) => argument.name() === name)) return `<${name}>`;
  }
  return undefined;
}

/** The text of a refusal, with each field called what the command's help calls it. */
export function withTypedNames(text: string, command: CommandUnknownOpts): string {
  const typed: unknown[] = [command.args, Object.values(command.opts())].flat(2);
  const rename = (quoted: string, field: string): string =>
    (!typed.includes(field) && typedName(field, command)) || quoted;
  const unit = UNITS[SUBJECT.exec(text)?.[1] ?? ''] ?? '';
  return text
    .replace(SUBJECT, rename)
    .replace(IN_SENTENCES, rename)
    .replace(
      /must be ([<>])= (\d+)/,
      (_, sign, limit) => `must be at ${sign === '<' ? 'most' : 'least'} ${limit}${unit}`,
    );
}
