// Which calls wait for the owner. An `ask` pattern that begins with `!` is an exception, and the last match decides.
import { relative, resolve } from 'node:path';
import { exceptedBy } from '../../core/access/exceptions.ts';
import { exactLine, matchesPattern } from '../../core/text/pattern.ts';
import { gistOf } from '../../core/text/tool-call.ts';
import { matchesAny, spellingsOf } from '../policy/commands.ts';
import type { Attempt } from '../policy/judge.ts';
import { parseCommandLine } from '../policy/shell-syntax.ts';

/** One thing that a call would do, as patterns see it. */
export interface Subject {
  /** A command line, an MCP tool's name, or one of the CLI's own tools and what it is used on: `write docs/a.md`. */
  line: string;
  /** Each command of a line is matched by itself. */
  parts: Part[];
}

interface Part {
  isNamedBy(pattern: string): boolean;
  /**
   * An `ask` pattern sees through wrappers and shells, as `deny` does. An exception matches only the text as written.
   */
  isExceptedBy(pattern: string): boolean;
}

export function subjectsOf(tool: string, input: unknown, attempts: readonly Attempt[], folder: string): Subject[] {
  const name = tool.replace(/^mcp__aweek__/, 'aweek_').toLowerCase();
  if (attempts.length === 0) return [ofOwnTool([name], gistOf(input))];
  return attempts.map(({ action, target, cwd = '.' }) => {
    if (action === 'command') return ofCommand(target.trim());
    if (action !== 'other') return ofOwnTool([action, name], relative(folder, resolve(folder, cwd, target)));
    return whole(target, (pattern) => matchesAny([pattern], target));
  });
}

function whole(line: string, matches: (pattern: string) => boolean): Subject {
  return { line, parts: [{ isNamedBy: matches, isExceptedBy: matches }] };
}

function ofCommand(line: string): Subject {
  const { commands, unreadable } = parseCommandLine(line);
  const isWholeLine = (pattern: string): boolean => /[;&|]/.test(pattern) && matchesAny([pattern], line);
  // What cannot be read may hide any command.
  if (unreadable || commands.length === 0) {
    const isMentioned = (pattern: string): boolean => matchesPattern(`*${pattern.replace(/^=| .*/gs, '')}*`, line);
    return { line, parts: [{ isNamedBy: isMentioned, isExceptedBy: () => false }] };
  }
  const parts = commands.map(({ words }) => {
    const spellings = spellingsOf(words);
    const isNamedBy = (pattern: string): boolean =>
      isWholeLine(pattern) || spellings.some((text) => matchesAny([pattern], text));
    return { isNamedBy, isExceptedBy: (pattern: string) => matchesAny([pattern], words.join(' ')) };
  });
  return { line, parts };
}

/** Only a pattern that begins with the tool's name is meant for it: `*send*` is not about reading `send.md`. */
function ofOwnTool(names: string[], object: string): Subject {
  const line = `${names[0]} ${object}`.trim();
  function isNamedBy(pattern: string): boolean {
    const exact = exactLine(pattern);
    if (exact !== undefined) return exact === line;
    const [, name = '', rest = '*'] = /^(\w\S*)(?: +(.+))?$/s.exec(pattern.trim()) ?? [];
    return names.some((each) => matchesPattern(name.toLowerCase(), each)) && matchesPattern(rest, object);
  }
  return whole(line, isNamedBy);
}

/** `byDefault` is the answer where no pattern matches: true if the CLI's settings or a tool limit ask about it. */
export function isAsked(patterns: readonly string[], { line, parts }: Subject, byDefault: boolean): boolean {
  return parts.some((part) => {
    const last = patterns.findLast((pattern) => {
      const excepted = exceptedBy(pattern);
      if (excepted === undefined) return part.isNamedBy(pattern);
      const exact = exactLine(excepted);
      return exact === undefined ? excepted === '*' || part.isExceptedBy(excepted) : exact === line;
    });
    return last === undefined ? byDefault : exceptedBy(last) === undefined;
  });
}
