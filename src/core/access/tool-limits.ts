// Limits on an agent's tools, as lines such as `deny bash` and `allow bash git diff *`. The last line that matches a call
// decides. They come on top of the access level, so `allow` only makes an exception to an earlier line.
import { Type } from '@sinclair/typebox';

export const MAX_LIMITS = 500;

/** One name for each tool that the CLIs have in common. A tool of an MCP server is `server_tool`. */
export const TOOLS = [
  'read',
  'grep',
  'glob',
  'write',
  'edit',
  'bash',
  'webfetch',
  'websearch',
  'subagent',
  'skill',
] as const;

export const ToolLimits = Type.Array(
  Type.String({
    pattern: `^(allow|ask|deny) (${TOOLS.join('|')}|[\\w*-]*_[\\w*-]*)( .+)?$`,
    maxLength: 1000,
    expected: 'allow, ask or deny, then a tool and perhaps a pattern, such as "deny bash git push *"',
  }),
  {
    maxItems: MAX_LIMITS,
    description: "Limits on its tools, taken from its identity file. A call's last match decides",
  },
);

export const WRITING_TOOLS: readonly string[] = ['write', 'edit'];
export const FILE_TOOLS: readonly string[] = ['read', 'grep', 'glob', ...WRITING_TOOLS];
export const MCP_TOOLS = '*_*';

const OTHER_NAMES = new Map(
  Object.entries({
    notebookread: 'read',
    ls: 'glob',
    list: 'glob',
    multiedit: 'edit',
    notebookedit: 'edit',
    patch: 'edit',
    apply_patch: 'edit',
    shell: 'bash',
    codesearch: 'websearch',
    agent: 'subagent',
    task: 'subagent',
  }),
);

/** From any CLI's name for it. Undefined if it is not one of `TOOLS`. */
export function toolNamed(name: string): string | undefined {
  const lower = name.toLowerCase();
  return TOOLS.find((tool) => tool === lower) ?? OTHER_NAMES.get(lower);
}

export type Effect = 'allow' | 'ask' | 'deny';

export interface Limit {
  effect: Effect;
  tool: string;
  /** A command, a path, an address, or the name of a subagent or a skill. Without one, the line is about every call. */
  pattern?: string;
}

export function formatLimit({ effect, tool, pattern }: Limit): string {
  return [effect, tool, pattern].filter(Boolean).join(' ');
}

export function parseLimit(line: string): Limit {
  const [effect, tool = '', ...words] = line.split(' ');
  return {
    effect: effect === 'allow' || effect === 'ask' ? effect : 'deny',
    tool,
    pattern: words.join(' ') || undefined,
  };
}

/** For people and for the model: tools that are denied whole share the first line, and the other lines keep their order. */
export function describeLimits(lines: readonly string[]): string[] {
  const limits = lines.map(parseLimit);
  const isAlone = (limit: Limit): boolean =>
    limits.every(
      (other) => other === limit || (other.tool !== limit.tool && !`${other.tool}${limit.tool}`.match(/_.*_/)),
    );
  const banned = limits.filter((limit) => limit.effect === 'deny' && !limit.pattern && isAlone(limit));
  const names = banned.map(({ tool }) => (tool === MCP_TOOLS ? 'MCP tools' : tool));
  return [
    ...(names.length > 0 ? [`deny ${names.join(', ')}`] : []),
    ...limits.filter((limit) => !banned.includes(limit)).map(formatLimit),
  ];
}
