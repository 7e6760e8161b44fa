// Turns the options of options.ts into an operation's input.

import { invalidInput } from '../../core/errors.ts';
import type { Verify, Work } from '../../core/task/task.ts';
import { titleFrom } from '../../core/text/text.ts';
import { agentName } from '../define.ts';
import { given, isNone, isolationOf } from '../given.ts';
import { readInput } from '../input.ts';
import type { Session } from '../session.ts';
import { parseSeconds, parseTokens } from '../typed.ts';
import type { JobOptions, WorkOptions } from './options.ts';

/** `default` is the word with which `aweek agent --model` clears one. */
const meansAgentsModel = (typed: string | undefined): boolean => isNone(typed) || typed?.trim() === 'default';

export function readJob(
  options: JobOptions,
): Partial<Pick<Work, 'title' | 'verify' | 'timeoutSec' | 'isolation' | 'reviewer' | 'model'>> {
  const { verify: command, produces: files } = options;
  return {
    title: options.title?.trim(),
    verify: command === undefined && !files ? undefined : { command, files },
    timeoutSec: given(options.timeout, parseSeconds),
    isolation: given(options.worktree, isolationOf),
    reviewer: given(options.reviewer, agentName),
    model: meansAgentsModel(options.model) ? undefined : options.model?.trim(),
  };
}

export function readWork(options: WorkOptions): Partial<Omit<Work, 'prompt'>> {
  const { priority, objective: objectiveId, ifMissed, gate } = options;
  return { ...readJob(options), priority, objectiveId, tokenLimit: given(options.budget, parseTokens), ifMissed, gate };
}

type WorkEdits = ReturnType<typeof readWork> | { [Name in Exclude<keyof Work, 'prompt'>]?: Work[Name] | null };

/** For an edit: `none` clears a field, and the half of a check that is not named is kept. */
export function readWorkEdits(options: WorkOptions, stored: Verify | undefined): WorkEdits {
  const { verify, produces, timeout, budget, objective, gate, reviewer } = options;
  const command = isNone(verify) ? undefined : (verify ?? stored?.command);
  const files = produces?.some(isNone) ? undefined : (produces ?? stored?.files);
  const check = command === undefined && !files ? null : { command, files };
  return {
    ...readWork({ ...options, timeout: isNone(timeout) ? undefined : timeout }),
    verify: verify === undefined && !produces ? undefined : check,
    ...(isNone(timeout) && { timeoutSec: null }),
    ...(isNone(budget) && { tokenLimit: null }),
    ...(isNone(objective) && { objectiveId: null }),
    ...(isNone(gate) && { gate: null }),
    ...(isNone(reviewer) && { reviewer: null }),
    ...(meansAgentsModel(options.model) && { model: null }),
  };
}

/** The prompt from the command line or from its file, if either is given. */
export async function givenPrompt(typed: string | undefined, file: string | undefined): Promise<string | undefined> {
  if (file === undefined) return typed;
  if (typed !== undefined) throw invalidInput('The prompt is given twice.', 'Type it or use --prompt-file, not both.');
  return (await readInput(file)).trim();
}

/** As `givenPrompt`, and else asked for. */
export async function readPrompt(cli: Session, typed: string | undefined, options: JobOptions): Promise<string> {
  const prompt = await givenPrompt(typed, options.promptFile);
  if (prompt?.trim()) return prompt;
  if (prompt === undefined && cli.interactive) return cli.askText('What is to be done?');
  throw invalidInput(
    `The prompt is ${prompt === undefined ? 'missing' : 'empty'}.`,
    'Say what is to be done, in quotes after the agent, or use --prompt-file.',
  );
}

/** The title and prompt of a new task or routine. Without `--title`, the prompt gives it. */
export function titled(title: string | undefined, prompt: string): Pick<Work, 'title' | 'prompt'> {
  return { title: title ?? titleFrom(prompt), prompt };
}
