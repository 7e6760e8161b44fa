import { invalidInput } from '../core/errors.ts';
import type { Session } from './session.ts';

/** Earlier releases offered commands with these in the text's place, and stored reviews and notifications still do. */
const PLACEHOLDERS = ['your answer', 'your feedback'];

/** Nothing, when no words were typed or a placeholder was pasted as it stood. */
export function typedText(words: readonly string[]): string | undefined {
  const text = words.join(' ');
  return words.length === 0 || PLACEHOLDERS.includes(text) ? undefined : text;
}

/** Asks for the text that an offered command leaves out. `what` is a noun, and `where` its place in the command. */
export function askFor(cli: Session, what: string, where: string): Promise<string> {
  if (cli.interactive) return cli.askText(`Your ${what}`);
  throw invalidInput(
    `The ${what} is missing, and there is no terminal to ask at.`,
    `Write it in quotes after ${where}.`,
  );
}
