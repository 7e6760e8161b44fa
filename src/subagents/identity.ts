// An identity file is markdown with front matter. aweek takes the name, description and prompt, which both hosts
// share, and nothing else: tools, permissions and models in the file never reach a run.
import { FileError } from '../core/errors.ts';

export interface Identity {
  name?: string;
  description: string;
  systemPrompt: string;
}

const FRONT_MATTER = /^\s*---[^\S\n]*\n(?<header>(?:[^\n]*\n)*?)---[^\S\n]*(?:\n|$)/;

const BLOCK_MARK = /^[|>][+-]?\d?$/;
const KEY = /^(?<indent>\s*)["']?(?<key>[\w-]+)["']?\s*:(?<value>.*)$/s;

/**
 * The lines of each field's value, by its key in lower case. Hosts accept front matter that is not YAML, such as
 * `description: Use when: x`, and one such line must not cost the others.
 */
function entriesOf(header: string): Map<string, string[]> {
  const entries = new Map<string, string[]>();
  let open: string[] | undefined;
  for (const line of header.split('\n').filter((each) => !each.startsWith('#'))) {
    const { indent, key = '', value = '' } = KEY.exec(line)?.groups ?? {};
    // Nothing can be nested under a plain value, so there an indent is a stray one.
    const mayNest = open && (!open[0] || BLOCK_MARK.test(open[0]) || /^(["']).*(?<!\1)$/s.test(open[0]));
    if (key && (!indent || (!mayNest && /^(name|description|mode|model|tools)$/i.test(key)))) {
      open = [value.trim()];
      entries.set(key.toLowerCase(), open);
    } else open?.push(line.trim());
  }
  return entries;
}

function scalar([first = '', ...rest]: readonly string[] = []): string {
  if (BLOCK_MARK.test(first)) return rest.join(first.startsWith('|') ? '\n' : ' ').trim();
  const folded = [first, ...rest].filter(Boolean).join(' ');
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
  const entries = entriesOf(match?.groups?.header ?? '');
  const systemPrompt = text.slice(match?.[0].length ?? 0).trim();
  if (!systemPrompt)
    throw new FileError(file, 'it holds no system prompt.', 'Write the prompt below the front matter.');
  return {
    name: scalar(entries.get('name')) || undefined,
    description: scalar(entries.get('description')),
    systemPrompt,
  };
}

/** JSON strings are YAML too. `fields` must suit the host. */
export function formatIdentity(fields: Record<string, string>, systemPrompt: string): string {
  const quoted = (value: string): string =>
    /^[a-z]+(-[a-z0-9]+)+$|^(all|subagent)$/.test(value) ? value : JSON.stringify(value);
  const header = Object.entries(fields).map(([key, value]) => `${key}: ${quoted(value)}\n`);
  return `---\n${header.join('')}---\n\n${systemPrompt.trim()}\n`;
}
