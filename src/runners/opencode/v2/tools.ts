// OpenCode 2's tools, and what a call to each would do.
import { type Attempt, searchRoot } from '../../policy/judge.ts';
import type { TurnRequest } from '../../runner.ts';
import { patchedPaths } from '../tool-results.ts';
import type { ToolInput } from './protocol.ts';

type Describe = (input: ToolInput) => Attempt[];

const harmless: Describe = () => [];
const write: Describe = ({ path = '/' }) => [{ action: 'write', target: path }];

const TOOLS = new Map<string, Describe>(
  Object.entries<Describe>({
    read: ({ path = '/' }) => [{ action: 'read', target: path }],
    grep: ({ path }) => [{ action: 'read', target: searchRoot(path) }],
    glob: ({ path, pattern }) => [{ action: 'read', target: searchRoot(path, pattern) }],
    write,
    edit: write,
    patch: ({ patchText = '' }) => patchedPaths(patchText).map((target) => ({ action: 'write', target })),
    shell: ({ command = '', workdir }) => [{ action: 'command', target: command, cwd: workdir }],
    subagent: harmless,
    skill: harmless,
    webfetch: harmless,
    websearch: harmless,
  }),
);

export const OWN_TOOLS = [...TOOLS.keys()];

export function attemptsOf(tool: string, input: ToolInput): Attempt[] {
  if (tool.startsWith('aweek_')) return [];
  return TOOLS.get(tool)?.(input) ?? [{ action: 'other', target: tool }];
}

/** The plugin sees a call before OpenCode has checked its input, and only text can be judged. */
export function isWellFormed(tool: string, input: unknown): boolean {
  if (!TOOLS.has(tool)) return true;
  if (typeof input !== 'object' || input === null) return false;
  const { command, workdir, path, pattern, patchText } = input as ToolInput;
  return [command, workdir, path, pattern, patchText].every(
    (field) => field === undefined || typeof field === 'string',
  );
}

/** `execute` keeps a large MCP server out of every request, but it can also reach the network and the disk. */
export function mayExecute({ bounds }: TurnRequest): boolean {
  return bounds === 'bypass' || bounds.access === 'shell';
}
