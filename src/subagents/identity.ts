// An identity file is markdown with front matter. aweek takes the name, description and prompt, which both hosts
// share, and nothing else: tools, permissions and models in the file never reach a run.
import { FileError } from '../core/errors.ts';

export interface Identity {
  name?: string;
  description: string;
  systemPrompt: string;
}

const FRONT_MATTER = /^\s*---[^\S\n]*\n(?<header>(?:[^\n]*\n)*?)---[^\S\n]*(?:\n|$)/;

/**
 * Each field is read by itself. Hosts accept front matter that is not YAML, such as `description: Use when: x`,
 * and one such line must not cost the others.
 */
function field(header: string, key: string): string | undefined {
  const match = new RegExp(`^["']?${key}["']?[^\\S\\n]*:(.*(?:\\n(?:[^\\S\\n].*)?$)*)`, 'im').exec(
    header.replace(/^[^\S\n]+(?=\w+ *:)/, ''),
  );
  const value = match?.[1]?.trim();
  if (value === undefined) return undefined;
  const lines = value.split('\n').map((line) => line.trim());
  if (/^[|>][+-]?\d?$/.test(lines[0] ?? ''))
    return lines
      .slice(1)
      .join(value.startsWith('|') ? '\n' : ' ')
      .trim();
  const folded = lines.join(' ');
  if (/^'([^']|'')*'$/.test(folded)) return folded.slice(1, -1).replaceAll("''", "'");
  if (!/^"([^"\\]|\\.)*"$/.test(folded)) return folded;
  try {
    return JSON.parse(folded) as string;
  } catch {
    return folded.slice(1, -1);
  }
}

export function parseIdentity(text: string, file: string): Identity {
  const match = FRONT_MATTER.exec(text);
  if (!match && /^\s*---[^\S\n]*\n/.test(text))
    throw new FileError(file, 'its front matter has no closing line.', 'Add a line of --- after it.');
  const header = match?.groups?.header ?? '';
  const systemPrompt = text.slice(match?.[0].length ?? 0).trim();
  if (!systemPrompt)
    throw new FileError(file, 'it holds no system prompt.', 'Write the prompt below the front matter.');
  return { name: field(header, 'name') || undefined, description: field(header, 'description') ?? '', systemPrompt };
}

/** JSON strings are YAML too. `fields` must suit the host: one unknown to OpenCode breaks all its agents. */
export function formatIdentity(fields: Record<string, string>, systemPrompt: string): string {
  const scalar = (value: string): string =>
    /^[a-z]+(-[a-z0-9]+)+$|^(all|subagent)$/.test(value) ? value : JSON.stringify(value);
  const header = Object.entries(fields).map(([key, value]) => `${key}: ${scalar(value)}\n`);
  return `---\n${header.join('')}---\n\n${systemPrompt.trim()}\n`;
}
