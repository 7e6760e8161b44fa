// `aweek mcp`: aweek's operations as MCP tools on stdio, for any client. They are the owner's, or inside a run the agent's.
import { serveTools } from '../run/tool-server.ts';
import type { Call, CallOptions } from '../skills/registry.ts';
import { openToolbox } from '../skills/toolbox.ts';

export function serveMcp(options: CallOptions, through?: Call): Promise<void> {
  return serveTools(openToolbox(options, through), process.stdin, process.stdout);
}
