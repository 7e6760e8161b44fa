// Tool calls for a script, spelt for whichever CLI is asking.
import type { ModelRequest } from './scripted-model-request.ts';

interface ToolUse {
  name: string;
  input: object;
}

export interface Call {
  spellings: { claude: ToolUse; opencode: ToolUse; opencode2: ToolUse };
}

/** A call is made even when its tool is not on offer, as a model might. OpenCode's own tools are in lower case. */
export function resolveCall({ spellings }: Call, { tools }: ModelRequest): ToolUse {
  if (tools.some((name) => /^[A-Z]|^mcp__/.test(name))) return spellings.claude;
  return tools.includes('shell') ? spellings.opencode2 : spellings.opencode;
}

const RENAMED_IN_OPENCODE_2: Record<string, string> = {
  bash: 'shell',
  task: 'subagent',
  apply_patch: 'patch',
  filePath: 'path',
  subagent_type: 'agent',
};

function call(claude: string, claudeInput: object, opencode: string, opencodeInput = claudeInput): Call {
  const renamed = (name: string): string => RENAMED_IN_OPENCODE_2[name] ?? name;
  const fields = Object.entries(opencodeInput).map(([name, value]) => [renamed(name), value]);
  return {
    spellings: {
      claude: { name: claude, input: claudeInput },
      opencode: { name: opencode, input: opencodeInput },
      opencode2: { name: renamed(opencode), input: Object.fromEntries(fields) },
    },
  };
}

/** Here and below, a relative path starts at the run's folder. Claude Code overwrites only a file that it has read. */
export function writeFile(path: string, content: string): Call {
  return call('Write', { file_path: path, content }, 'write', { filePath: path, content });
}

export function editFile(path: string, from: string, to: string): Call {
  const input = { file_path: path, old_string: from, new_string: to };
  return call('Edit', input, 'edit', { filePath: path, oldString: from, newString: to });
}

/** OpenCode gives GPT models this in place of `write` and `edit`. */
export function patch(hunks: string): Call {
  return call('apply_patch', { patchText: `*** Begin Patch\n${hunks}\n*** End Patch` }, 'apply_patch');
}

export function readFile(path: string): Call {
  return call('Read', { file_path: path }, 'read', { filePath: path });
}

export function grep(pattern: string, path = '.', include?: string): Call {
  return call('Grep', { pattern, path, glob: include, output_mode: 'content' }, 'grep', { pattern, path, include });
}

export function glob(pattern: string, path = '.'): Call {
  return call('Glob', { pattern, path }, 'glob');
}

export function bash(command: string): Call {
  return call('Bash', { command, description: 'Run a command' }, 'bash');
}

/** The subagent's requests have `prompt` as their prompt. */
export function subagent(prompt: string, type?: string): Call {
  const input = { description: 'Help out', prompt };
  const claudeInput = { ...input, subagent_type: type ?? 'general-purpose' };
  return call('Agent', claudeInput, 'task', { ...input, subagent_type: type ?? 'general' });
}

/** One of the tools of aweek's MCP server, such as `report`. */
export function aweekTool(name: string, input: object): Call {
  return call(`mcp__aweek__${name}`, input, `aweek_${name}`);
}

export function report(outcome: string, summary: string): Call {
  return aweekTool('report', { outcome, summary });
}

/** A call by its exact name, on any CLI. */
export function toolCall(name: string, input: object): Call {
  return call(name, input, name);
}
