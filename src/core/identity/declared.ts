// What an identity file says about its model and its tools, in either host's spelling.
import { CLAUDE_MCP_NAME } from '../access/patterns.ts';
import {
  type Effect,
  FILE_TOOLS,
  formatLimit,
  type Limit,
  MAX_LIMITS,
  MCP_TOOLS,
  TOOLS,
  toolNamed,
  WRITING_TOOLS,
} from '../access/tool-limits.ts';
import { FileError } from '../errors.ts';
import { matchesPattern } from '../text/pattern.ts';
import { clip, oneLine } from '../text/text.ts';
import { type Fields, isMap, splitOutside, structureOf, textOf, type Value } from './front-matter.ts';

export interface LeftOut {
  field: string;
  reason: string;
}

export interface Declared {
  model?: string;
  /** In aweek's own form, with no line that a later one makes pointless. */
  limits: Limit[];
  /** The commands and MCP tools that it expects to use. A file cannot grant them. */
  expects: string[];
  leftOut: LeftOut[];
}

/** Every run has these, or they belong to another tool, or aweek's own rules cover them. */
const NOT_LIMITED =
  /^(todo(write|read)|task(create|get|list|update|output|stop)|toolsearch|bashoutput|kill(bash|shell)|askuserquestion|question|(enter|exit)planmode|lsp|doom_loop|external_directory)$/i;
const NO_EFFECT = ['hooks', 'maxTurns', 'steps', 'maxSteps', 'temperature', 'top_p', 'effort', 'memory', 'isolation'];
const EFFECTS = new Map<string, Effect>(
  Object.entries({ allow: 'allow', true: 'allow', yes: 'allow', ask: 'ask', deny: 'deny', false: 'deny', no: 'deny' }),
);

const shown = (value: Value): string => clip(oneLine(typeof value === 'string' ? value : JSON.stringify(value)), 80);

function namesIn(value: Value): string[] {
  if (typeof value === 'string') return splitOutside(value, /[,;\s]/).map((name) => textOf([name]));
  return isMap(value) ? value.entries.map(([key]) => key) : value.flatMap(namesIn);
}

function inOwnSpelling(tool: string, written: string): string[] {
  const pattern = oneLine(written).trim();
  if (tool === 'bash') return [pattern.replace(/\s*:\*$/, ' *')];
  if (FILE_TOOLS.includes(tool)) return [pattern.replace(/^\.\//, '').replace(/\*\*\/?\*?/g, '*')];
  const [, host] = /^domain:\s*(.+)/.exec(pattern) ?? [];
  if (host) return ['http', 'https'].flatMap((scheme) => [`${scheme}://${host}`, `${scheme}://${host}/*`]);
  return tool === 'subagent' ? splitOutside(pattern, /,/) : [pattern];
}

class Reader {
  readonly unknown = new Set<string>();
  readonly #fields: Fields;
  readonly #file: string;

  constructor(fields: Fields, file: string) {
    this.#fields = fields;
    this.#file = file;
  }

  value(field: string): Value {
    const spellings = [field, field.replace(/[A-Z]/g, '-$&'), field.replace(/[A-Z]/g, '_$&')];
    return structureOf(spellings.map((key) => this.#fields.get(key.toLowerCase())).find(Boolean));
  }

  /** A limit that is misread would leave the agent with more than its file meant. */
  refuse(field: string, problem: string): never {
    throw new FileError(this.#file, `its "${field}" ${problem}.`, 'Fix that field, or hire it with --no-limits.');
  }

  /** Claude Code's `Read, Bash(git diff:*), mcp__github`. */
  list(field: string, effect: Effect, names: string[]): Limit[] {
    return names.flatMap((written) => {
      const [, name = written, pattern] = /^([\w*-]+)\((.*)\)$/s.exec(written) ?? [];
      if (/[()]/.test(name)) this.refuse(field, `has brackets that do not fit a tool's name: ${shown(written)}`);
      // To Claude Code, a rule about the paths of `Edit` is about every tool that changes a file.
      const tools = pattern && /^edit$/i.test(name) ? WRITING_TOOLS : [name];
      // Denying a rare way to edit says nothing about the usual one.
      if (effect === 'deny' && /^(notebook(edit|read)|multiedit|ls)$/i.test(name)) return [];
      return tools.flatMap((tool) => this.#limits(effect, tool, pattern));
    });
  }

  /** OpenCode's `write: false`, `edit: deny` and `bash: {"git *": allow}`. */
  map(field: string, entries: [string, Value][]): Limit[] {
    const keys = entries.map(([key]) => key.toLowerCase());
    return entries.flatMap(([key, value]) => {
      // OpenCode has one permission for every tool that changes a file.
      const isWriting = WRITING_TOOLS.includes(toolNamed(key) ?? '');
      const tools = isWriting
        ? WRITING_TOOLS.filter((tool) => tool === key.toLowerCase() || !keys.includes(tool))
        : [key];
      const rules: [string, Value][] = isMap(value) ? value.entries : [['*', value]];
      return rules.flatMap(([pattern, effect]) =>
        tools.flatMap((tool) => this.#limits(this.#effect(field, key, effect), tool, pattern)),
      );
    });
  }

  /** Also one word for every tool, and OpenCode 2's list of `action`, `resource` and `effect`. */
  permission(field: string): Limit[] {
    const value = this.value(field);
    if (!Array.isArray(value)) return value ? this.map(field, isMap(value) ? value.entries : [['*', value]]) : [];
    return value.flatMap((item) => {
      const { action, resource = '*', effect = '' } = Object.fromEntries(isMap(item) ? item.entries : []);
      if (typeof action !== 'string' || typeof resource !== 'string')
        return this.refuse(field, `has a rule with no action: ${shown(item)}`);
      return this.map(field, [[action, { entries: [[resource, effect]] }]]);
    });
  }

  #effect(field: string, key: string, value: Value): Effect {
    const effect = typeof value === 'string' ? EFFECTS.get(value.toLowerCase()) : undefined;
    return (
      effect ??
      this.refuse(field, `gives ${shown(key)} "${shown(value)}", which is not allow, ask, deny, true or false`)
    );
  }

  #limits(effect: Effect, name: string, written = '*'): Limit[] {
    return this.#tools(name).flatMap((tool) => {
      if (tool.includes('_')) return effect === 'allow' || written === '*' || name !== '*' ? [{ effect, tool }] : [];
      return inOwnSpelling(tool, written).map((pattern) => ({
        effect,
        tool,
        ...(!/^\**$/.test(pattern) && { pattern: pattern.slice(0, 900) }),
      }));
    });
  }

  #tools(name: string): string[] {
    if (NOT_LIMITED.test(name)) return [];
    const [, server, tool] = CLAUDE_MCP_NAME.exec(name) ?? [];
    if (server) return [`${server}_${tool || '*'}`];
    const known = toolNamed(name);
    if (known) return [known];
    if (/^[\w*-]*_[\w*-]*$/.test(name)) return [name];
    if (/^[\w-]*\*$/.test(name))
      return [...TOOLS.filter((each) => matchesPattern(name.toLowerCase(), each)), `${name}_*`];
    this.unknown.add(shown(name));
    return [];
  }
}

function limitsIn(reader: Reader): Limit[] {
  const tools = reader.value('tools');
  const names = isMap(tools) ? [] : namesIn(tools);
  const isList = !isMap(tools) && tools !== '' && !/^(all( tools)?|inherit)$/i.test(names.join(' '));
  const listed = isList ? [...reader.list('tools', 'deny', ['*']), ...reader.list('tools', 'allow', names)] : [];
  const isListed = (tool: string): boolean =>
    !isList || listed.some((each) => each.effect === 'allow' && !each.pattern && matchesPattern(each.tool, tool));
  const permitted = [...reader.permission('permission'), ...reader.permission('permissions')];
  return [
    ...listed,
    ...(isMap(tools) ? reader.map('tools', tools.entries) : []),
    // Where a file is written for both hosts, the stricter field holds.
    ...permitted.filter(({ effect, tool }) => effect === 'deny' || isListed(tool)),
    ...reader.list('disallowedTools', 'deny', namesIn(reader.value('disallowedTools'))),
    ...reader.list('permissionMode', 'deny', reader.value('permissionMode') === 'plan' ? [...WRITING_TOOLS] : []),
  ];
}

/** Tool by tool, from the last line about all of its calls. An `allow` with nothing before it lifts nothing. */
function simplified(limits: Limit[]): Limit[] {
  return [...TOOLS, MCP_TOOLS].flatMap((tool) => {
    const own = limits.filter((each) => (tool === MCP_TOOLS ? each.tool.includes('_') : each.tool === tool));
    const lastWhole = own.findLastIndex((each) => each.tool === tool && !each.pattern);
    const live = own.slice(Math.max(0, lastWhole));
    const first = live.findIndex(({ effect }) => effect !== 'allow');
    const lines = first < 0 ? [] : live.slice(first);
    return lines.filter((each, at) => !lines.slice(at + 1).some((later) => formatLimit(later) === formatLimit(each)));
  });
}

function leftOutOf(reader: Reader): LeftOut[] {
  const named = (field: string): string => clip(namesIn(reader.value(field)).map(shown).join(', '), 300);
  const mode = reader.value('permissionMode');
  const unused = NO_EFFECT.filter((field) => reader.value(field) !== '');
  const reasons = {
    skills: named('skills') && `${named('skills')}. They are not loaded in advance. A run has the skills of its CLI.`,
    mcpServers:
      named('mcpServers') &&
      `${named('mcpServers')}. A file cannot start or grant a server. Add it to the CLI's settings, then grant its tools with --allow.`,
    permissionMode: !['', 'plan', 'default'].includes(shown(mode)) && `${shown(mode)}. The access level decides.`,
    tools: reader.unknown.size > 0 && `${clip([...reader.unknown].join(', '), 300)}. A run has no such tool.`,
    [unused.join(', ')]: unused.length > 0 && 'aweek does not take that from a file.',
  };
  return Object.entries(reasons).flatMap(([field, reason]) => (reason ? { field, reason } : []));
}

/** Without `withLimits`, the fields about tools are not read, so a flaw in them is no obstacle. */
export function declaredIn(fields: Fields, file: string, withLimits = true): Declared {
  const reader = new Reader(fields, file);
  const written = withLimits ? limitsIn(reader) : [];
  if (written.length > MAX_LIMITS) reader.refuse('tools', `comes to over ${MAX_LIMITS} rules`);
  const limits = simplified(written);
  const isLive = (limit: Limit): boolean =>
    !written
      .slice(written.indexOf(limit))
      .some(({ effect, tool, pattern }) => effect === 'deny' && tool === limit.tool && !pattern);
  const expected = written.filter(
    (limit) => limit.effect === 'allow' && limit.tool !== MCP_TOOLS && /^bash$|_/.test(limit.tool) && isLive(limit),
  );
  const model = reader.value('model');
  return {
    model: /^(inherit|default|)$/i.test(shown(model)) ? undefined : typeof model === 'string' ? model : shown(model),
    limits,
    expects: [...new Set(expected.map(({ tool, pattern }) => pattern ?? (tool === 'bash' ? 'commands' : tool)))],
    leftOut: leftOutOf(reader),
  };
}
