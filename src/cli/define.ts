// What the files in commands/ import. They all load on every start, so whatever does work is loaded inside an action.
import { Argument, type Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import type { GlobalOptions, Session } from './session.ts';

type Handler<Args extends unknown[]> = (cli: Session, ...args: Args) => unknown;
type Action = (this: Command, ...args: unknown[]) => Promise<void>;

/** For `.action()`. The handler gets the session, then commander's arguments and options. */
export function action<Args extends unknown[]>(handler: Handler<Args>): Action {
  return async function (...args) {
    const { Session } = await import('./session.ts');
    await handler(new Session(this.optsWithGlobals<GlobalOptions>()), ...(args as Args));
  };
}

/** `const run = actionsIn(() => import('../actions/plan.ts'))`, and then `.action(run('approve'))`. */
export function actionsIn<Module>(load: () => Promise<Module>): (name: keyof Module) => Action {
  return (name) => action(async (cli, ...args) => ((await load())[name] as Handler<unknown[]>)(cli, ...args));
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
export function agentArgument(name: string, description = 'its slug, from `aweek summary`'): Argument {
  return new Argument(name, description).argParser(agentName);
}

/** An id as it is pasted. A calendar's number means nothing without that calendar's agent and week. */
export function taskId(typed: string): string {
  if (!/^#?\d+$/.test(typed)) return typed.trim();
  const flaw = `${typed} is a number in a calendar, not a task's id. Give the id that is listed beside it.`;
  throw new CommanderError(1, 'aweek.calendarNumber', flaw);
}

export function taskArgument(): Argument {
  return new Argument('<task>', 'its id, from `aweek calendar`').argParser(taskId);
}

/** An option that takes one of a few words, in any letter case. With `<name,…>` it takes several. */
export function choice(flags: string, description: string, words: readonly string[]): Option {
  const one = (typed: string): string => {
    const word = typed.trim().toLowerCase();
    if (words.includes(word)) return word;
    throw new InvalidArgumentError(`Choose from ${words.join(', ')}.`);
  };
  const several = (typed: string, earlier: string[] = []): string[] => [...earlier, ...typed.split(',').map(one)];
  const option = new Option(flags, description).choices(words);
  return flags.endsWith(',…>') ? option.argParser(several) : option.argParser(one);
}

export function weekOption(description = 'this, next, last, 2026-W52 or a date in it'): Option {
  return new Option('--week <week>', description);
}
