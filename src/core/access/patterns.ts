// Patterns as people know them from Claude Code's settings, turned into aweek's own form.
import { invalidInput } from '../errors.ts';
import { clip, shellQuote } from '../text/text.ts';

/** Claude Code's name for a tool of an MCP server, or for all of them: `mcp__server__tool`, `mcp__server`. */
export const CLAUDE_MCP_NAME = /^mcp__([\w*-]+?)(?:__([\w*-]*))?$/;
const RULE = /^([A-Za-z]+)\s*\((.*)\)$/s;
const COMMAND_TOOL = /^(bash|shell)$/i;

const IN_THE_CLI = "To deny it or have it asked, put the rule in the CLI's own settings, which aweek honours.";

/** Tools that no pattern names, because the access level decides. */
const BY_LEVEL: [names: RegExp, rightForm: string][] = [
  [/^(Read|Grep|Glob|LS)$/, 'Every level reads the project. To open another folder, use --read-path.'],
  [/^(Edit|Write|MultiEdit|NotebookEdit)$/, 'To let an agent change the project, use --access edit.'],
  [/^Web(Fetch|Search)$/, 'Every level has the web tools. To let sandboxed commands reach a host, use --host.'],
  [/^(Agent|Task|Skill|TodoWrite)$/, 'Every level has that tool.'],
];

type Reading = { pattern: string } | { rightForm: string };

function read(typed: string): Reading {
  const text = typed.trim();
  const [, server, tool] = CLAUDE_MCP_NAME.exec(text) ?? [];
  if (server === '*') return { rightForm: 'Name each server, as in "github_*".' };
  if (server) return { pattern: `${server}_${tool || '*'}` };
  if (/^(mcp__[\w*-]+|[A-Z][A-Za-z]+(\(.*?\))?)[,\s]+(mcp__|(Bash|Read|Edit|Write|Grep|Glob|Web\w+)\b)/.test(text))
    return { rightForm: 'That is a list. Give each pattern by itself.' };
  if (text.startsWith('mcp__'))
    return { rightForm: 'A tool is named without its arguments, as in "github_add_label".' };

  const [, name = text, inside] = RULE.exec(text) ?? [];
  const rightForm = BY_LEVEL.find(([names]) => names.test(name))?.[1];
  if (rightForm) return { rightForm: `${rightForm} ${IN_THE_CLI}` };
  if (text === 'Bash' || (COMMAND_TOOL.test(name) && inside !== undefined)) {
    const command = inside?.trim().replace(/\s*:\*$/, ' *') ?? '';
    return /^\s*\*?$/.test(command)
      ? { rightForm: 'Name a command, as in "npm test *". "*" stands for every command and every MCP tool.' }
      : { pattern: command };
  }
  return inside === undefined
    ? { pattern: typed }
    : { rightForm: 'A pattern is a command, as in "npm test *", or an MCP tool, as in "github_add_label".' };
}

/** `Bash(npm test:*)` becomes `npm test *`, and `mcp__github__add_label` becomes `github_add_label`. */
export function patternFrom(typed: string): string {
  const reading = read(typed);
  if ('pattern' in reading) return reading.pattern;
  throw invalidInput(`The pattern ${shellQuote(clip(typed, 200))} would never match.`, reading.rightForm);
}

const NAMED_TOOL = /^(Read|Edit|Write|WebFetch|WebSearch)(?:\((?:\.\/)?(.*)\))?$/s;

/** The same for `ask`, which also knows the CLI's own tools, and where a leading `!` makes an exception. */
export function askPatternFrom(typed: string): string {
  const [, not = '', pattern = ''] = /^\s*(!?)(.*)$/s.exec(typed) ?? [];
  const [, tool, subject] = NAMED_TOOL.exec(pattern.trim()) ?? [];
  if (!tool) return not + patternFrom(pattern);
  const name = tool === 'Edit' ? 'write' : tool.toLowerCase();
  const target = subject?.replace(/^domain:(.*)/, '*://$1*').replace(/\*\*\/?\*?/g, '*');
  return `${not}${name}${target ? ` ${target}` : ''}`;
}

/** For stored patterns, which an earlier version saved as they were typed. One with no right form stays as it is. */
export function inOwnForm(stored: string): string {
  const reading = read(stored);
  return 'pattern' in reading ? reading.pattern : stored;
}

/** What to do in place of a stored pattern that never matches. */
export function rightFormOf(stored: string): string | undefined {
  const reading = read(stored);
  return 'rightForm' in reading ? reading.rightForm : undefined;
}

/** `server_tool` names a tool of an MCP server. `*` alone stands for commands too. */
export function namesOnlyTools(pattern: string): boolean {
  return /^=?[\w*-]*_[\w*-]*$/.test(pattern.trim());
}
