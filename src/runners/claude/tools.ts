// Claude Code's tools, and what a call to each would do.
import { type Attempt, searchRoot } from '../policy/judge.ts';
import type { ToolInput } from './protocol.ts';

type Describe = (input: ToolInput) => Attempt[];

const harmless: Describe = () => [];
const write: Describe = (input) => [{ action: 'write', target: input.file_path ?? input.notebook_path ?? '' }];

/** Leaving a tool out switches it off: those that schedule work, ask a person or outlive the run. */
const TOOLS = new Map(
  Object.entries<Describe>({
    Read: ({ file_path = '' }) => [{ action: 'read', target: file_path }],
    Grep: ({ path }) => [{ action: 'read', target: searchRoot(path) }],
    Glob: ({ path, pattern }) => [{ action: 'read', target: searchRoot(path, pattern) }],
    Write: write,
    Edit: write,
    NotebookEdit: write,
    Bash: ({ command = '' }) => [{ action: 'command', target: command }],
    // An isolated subagent gets a git worktree under .claude/.
    Agent: ({ isolation }) => (isolation ? [{ action: 'write', target: '.claude/worktrees' }] : []),
    Skill: harmless,
    // Without it, every tool of every MCP server is sent with every request.
    ToolSearch: harmless,
    TodoWrite: harmless,
    WebFetch: harmless,
    WebSearch: harmless,
  }),
);

export const OFFERED_TOOLS = [...TOOLS.keys()];

export function attemptsOf(tool: string, input: ToolInput): Attempt[] {
  if (tool.startsWith('mcp__aweek__')) return [];
  return TOOLS.get(tool)?.(input) ?? [{ action: 'other', target: tool.replace(/^mcp__(.+?)__/, '$1_') }];
}
