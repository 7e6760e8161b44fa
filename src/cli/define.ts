// What the files in commands/ import. They all load on every start, so whatever does work is loaded inside an action.
import type { Command } from 'commander';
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
