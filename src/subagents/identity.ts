// An identity file is markdown with front matter. Each run reads the name, description and prompt. What it says about
// tools and a model is taken once, at hiring, so a later edit of the file cannot widen an agent.
import { FileError } from '../core/errors.ts';
import { type Fields, fieldsOf, textOf } from '../core/identity/front-matter.ts';

export interface Identity {
  name?: string;
  description: string;
  systemPrompt: string;
}

const FRONT_MATTER = /^\s*---[^\S\n]*\n(?<header>(?:[^\n]*\n)*?)---[^\S\n]*(?:\n|$)/;

export function frontMatterOf(text: string): Fields {
  return fieldsOf(FRONT_MATTER.exec(text)?.groups?.header ?? '');
}

/** Spells a backslash that is meant as one, even before an `n`. */
const BACKSLASH = String.raw`\u005c`;

/** Claude Code writes a line break in a description as `\n`, in quotes or not. A Windows path keeps its backslashes. */
function descriptionOf(lines: readonly string[] = []): string {
  const text = textOf(lines);
  if (lines.some((line) => line.includes(BACKSLASH))) return text;
  return text.replace(/(?<![\w\\])[A-Z]:\\\S*|(\\{1,2}n)/g, (found, lineBreak) => (lineBreak ? '\n' : found));
}

export function parseIdentity(text: string, file: string): Identity {
  const match = FRONT_MATTER.exec(text);
  if (!match && /^\s*---[^\S\n]*\n/.test(text))
    throw new FileError(file, 'its front matter has no closing line.', 'Add a line of --- after it.');
  const entries = frontMatterOf(text);
  const systemPrompt = text.slice(match?.[0].length ?? 0).trim();
  if (!systemPrompt)
    throw new FileError(file, 'it holds no system prompt.', 'Write the prompt below the front matter.');
  return {
    name: textOf(entries.get('name')) || undefined,
    description: descriptionOf(entries.get('description')),
    systemPrompt,
  };
}

/** JSON strings are YAML too. `fields` must suit the host. */
export function formatIdentity(fields: Record<string, string>, systemPrompt: string): string {
  const quoted = (value: string): string =>
    /^[a-z]+(-[a-z0-9]+)+$|^(all|subagent)$/.test(value)
      ? value
      : JSON.stringify(value).replace(/\\(\\(?=n))|\\./g, (found, kept) => (kept ? BACKSLASH : found));
  const header = Object.entries(fields).map(([key, value]) => `${key}: ${quoted(value)}\n`);
  return `---\n${header.join('')}---\n\n${systemPrompt.trim()}\n`;
}
