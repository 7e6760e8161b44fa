// One command's view of the project and of the person at the terminal.

import { explainAbsence, findLoss } from '../backup/losses.ts';
import type { Config } from '../core/config.ts';
import { AweekError, codeOf, describeError, invalidInput } from '../core/errors.ts';
import {
  type Call,
  call,
  type Operations,
  openProject,
  operationsThrough,
  refuseInsideRun,
} from '../skills/registry.ts';
import { readConfig } from '../store/config.ts';
import type { Project } from '../store/project.ts';
import { crossing } from './crossing.ts';
import type { GlobalOptions } from './global-options.ts';
import { type Lines, print, safe, safeCopy, showStatus, toJson, warn } from './terminal.ts';

type Prompts = typeof import('@clack/prompts');
/** Doctor and restore are about it, and programs find `dataLoss` in each result. */
const SAYS_IT_OTHERWISE = ['doctor', 'restore', 'exec', 'mcp'];
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

export function declined(): AweekError {
  return new AweekError('EDECLINED', 'Cancelled.', '');
}

function refuseEmpty(typed: string): void {
  if (!typed.trim()) throw invalidInput('This needs an answer.', 'Ctrl-C leaves.');
}

export class Session {
  readonly options: GlobalOptions;
  readonly call: Call;
  readonly aweek: Operations;
  /** Whether somebody is there to answer a question. */
  readonly interactive: boolean;

  constructor(options: GlobalOptions) {
    this.options = options;
    const local = { projectDir: options.projectDir, brought: crossing.laptop?.brought };
    this.call = crossing.call ?? ((module, name, input) => call(module, name, input, local));
    this.aweek = operationsThrough(this.call);
    this.interactive = Boolean(process.stdin.isTTY && process.stdout.isTTY) && !options.json;
  }

  get project(): Project {
    return openProject({ projectDir: this.options.projectDir });
  }

  get config(): Config {
    return readConfig(this.project);
  }

  /** Runs a command. Whichever it is, it says if the project, or a part of it, has vanished. */
  async run(name: string, command: () => Promise<void>): Promise<void> {
    if (crossing.call) return command();
    try {
      await command();
    } catch (error) {
      throw codeOf(error) === 'ENOT_SET_UP' ? explainAbsence(error, this.project.dir, process.env) : error;
    } finally {
      if (!this.options.json && !SAYS_IT_OTHERWISE.includes(name)) await this.warnOfLoss().catch(() => {});
    }
  }

  private async warnOfLoss(): Promise<void> {
    const loss = await findLoss(this.project, process.env);
    if (loss) warn(`${loss.message} Run \`${loss.mend}\`.`);
  }

  /** Throws inside an agent's run. Operations check this themselves, so it is for commands that call none. */
  requireOwner(what: string): void {
    refuseInsideRun(process.env, what);
  }

  /** Prints the result as JSON under `--json`, or else what `render` makes of a copy that is free of escapes. */
  show<Result>(result: Result, render: (result: Result) => Lines): void {
    print(this.options.json ? toJson(result) : render(safeCopy(result)));
  }

  /** `cli.ask((prompts) => prompts.text({ message }))`, when `interactive`. Ctrl-C ends the command. */
  async ask<Answer>(question: (prompts: Prompts) => Promise<Answer>): Promise<Exclude<Answer, symbol>> {
    const answer = await question(await import('@clack/prompts'));
    if (typeof answer === 'symbol') throw declined();
    return answer as Exclude<Answer, symbol>;
  }

  /** Asks for a line until `check`, which refuses by throwing, lets it pass. Without one, any text does. */
  askText(message: string, check: (typed: string) => unknown = refuseEmpty): Promise<string> {
    const validate = (typed = ''): string | undefined => {
      try {
        return void check(typed);
      } catch (error) {
        const { message: cause, hint } = describeError(error);
        return safe(`${cause} ${hint}`);
      }
    };
    return this.ask((prompts) => prompts.text({ message: safe(message), validate, defaultValue: '' }));
  }

  /** Returns once the owner has agreed to the consequence, a sentence, by `--yes` or at a prompt. Else it throws. */
  async confirm(consequence: string): Promise<true> {
    if (this.options.yes) return true;
    if (!this.interactive)
      throw new AweekError('ENOT_CONFIRMED', `${consequence} This needs confirmation.`, 'Add --yes to go ahead.');
    const message = `${safe(consequence)} Go ahead?`;
    if (await this.ask((prompts) => prompts.confirm({ message, initialValue: false }))) return true;
    throw declined();
  }

  /** Lets the operation say whether, and to what, the owner must agree: `cli.confirming((confirmed) => …)`. */
  async confirming<Result>(attempt: (confirmed: boolean) => Promise<Result>): Promise<Result> {
    try {
      return await attempt(this.options.yes === true);
    } catch (error) {
      const consequence = error instanceof AweekError && /^(.*) This needs confirmation\.$/s.exec(error.message)?.[1];
      if (!consequence) throw error;
      return attempt(await this.confirm(consequence));
    }
  }

  /** Shows a spinner on a terminal while the work runs. The work may `print` and `warn`. */
  async progress<Result>(label: string, work: () => Promise<Result>): Promise<Result> {
    // What a pipe's reader writes to the same terminal would land on the spinner's line.
    if (!process.stderr.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb') return work();
    let frame = 0;
    const timer = setInterval(() => showStatus(`${SPINNER[frame++ % SPINNER.length]} ${safe(label)}`), 120);
    try {
      return await work();
    } finally {
      clearInterval(timer);
      showStatus();
    }
  }
}
