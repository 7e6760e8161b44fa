import { literal } from '../../core/text/text.ts';
import type { Line } from '../data/transcript.ts';

type Of<Type extends Line['type']> = Extract<Line, { type: Type }>;

/** A call with its result. Either may be missing: one is yet to come, or lies before what is loaded. */
export interface ToolUse {
  type: 'tool';
  key: string;
  call?: Of<'tool-call'>;
  result?: Of<'tool-result'>;
}

export type Turn = Exclude<Line, { type: 'tool-call' | 'tool-result' }> | ToolUse;

export function turnsOf(lines: readonly Line[]): Turn[] {
  const open = new Map<string, ToolUse>();
  return lines.flatMap((line): Turn | [] => {
    if (line.type === 'tool-call') {
      const use: ToolUse = { type: 'tool', key: line.key, call: line };
      open.set(line.id, use);
      return use;
    }
    if (line.type !== 'tool-result') return line;
    const use = open.get(line.id);
    if (!use) return { type: 'tool', key: line.key, result: line };
    use.result = line;
    open.delete(line.id);
    return [];
  });
}

/** `mcp__aweek__ask_owner` and `aweek_ask_owner` are both `ask owner`. */
export function toolName(tool: string): string {
  return tool.replace(/^(mcp__)?(aweek_+)?/, '').replace(/_+/g, ' ');
}

/** Arguments one under another, with the line breaks that JSON would hide. */
export function formatInput(input: unknown): string {
  if (typeof input !== 'object' || input === null) return literal(String(input ?? ''));
  return Object.entries(input)
    .map(([name, value]) => literal(`${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`))
    .join('\n');
}
