// What commands are declared with. Every *.command.ts file loads on every start, `--help` included, so an action
// reaches whatever does work through `await import()`.

import { Argument, type Command, CommanderError, InvalidArgumentError, Option } from '@commander-js/extra-typings';
import type { GlobalOptions } from './global-options.ts';
import type { Session } from './session.ts';

/** A command below `aweek` whose arguments and options are still to be declared. */
export type Subcommand = Command<[], Record<never, never>, GlobalOptions>;

/** The options that a function such as `addJobOptions` declares. */
export type OptionsOf<Add extends (command: never) => { opts(): unknown }> = ReturnType<ReturnType<Add>['opts']>;

/** For `.action()`. The handler gets the session, then the command's arguments and options, typed as declared. */
export function withSession<Args extends unknown[]>(
  handler: (cli: Session, ...args: Args) => Promise<void>,
): (this: { name(): string; optsWithGlobals(): GlobalOptions }, ...args: Args) => Promise<void> {
  return async function (...args) {
    const { Session } = await import('./session.ts');
    const cli = new Session(this.optsWithGlobals());
    await cli.run(this.name(), () => handler(cli, ...args));
  };
}

/** For `.addHelpText('after', …)`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

/** The parser of an option that may be given more than once. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** `Release Writer` names release-writer. What is still no slug is left for the operation to refuse. */
export function agentName(typed: string): string {
  return typed.trim().toLowerCase().replace(/\s+/g, '-');
}

/** `<agent>` or `[agent]`, under any name that completion knows. */
export function agentArgument<Usage extends string>(usage: Usage, description = 'its slug, from `aweek summary`') {
  return new Argument(usage, description).argParser(agentName);
}

/** An id as it is pasted. A calendar's number means nothing without that calendar's agent and week. */
export function taskId(typed: string): string {
  if (!/^#?\d+$/.test(typed)) return typed.trim();
  const flaw = `${typed} is a number in a calendar, not a task's id. Give the id that is listed beside it.`;
  throw new CommanderError(1, 'aweek.calendarNumber', flaw);
}

export function taskArgument() {
  return new Argument('<task>', 'its id, from `aweek calendar`').argParser(taskId);
}

function oneOf<Word extends string>(words: readonly Word[], typed: string): Word {
  const word = words.find((each) => each === typed.trim().toLowerCase());
  if (word) return word;
  throw new InvalidArgumentError(`Choose from ${words.join(', ')}.`);
}

/** An option that takes one of a few words, in any letter case. */
export function choice<Usage extends string, const Word extends string>(
  flags: Usage,
  description: string,
  words: readonly Word[],
) {
  return new Option(flags, description).choices(words).argParser((typed) => oneOf(words, typed));
}

/** As `choice`, for several words: separated by commas, or with the option repeated. */
export function choiceList<Usage extends string, const Word extends string>(
  flags: Usage,
  description: string,
  words: readonly Word[],
) {
  return new Option(flags, description)
    .choices(words)
    .argParser<Word[]>((typed, earlier = []) => [...earlier, ...typed.split(',').map((each) => oneOf(words, each))]);
}

export function weekOption(description = 'this, next, last, 2026-W52 or a date in it') {
  return new Option('--week <week>', description);
}
