// A toolbox as an MCP server, over any pair of streams.
import type { Readable, Writable } from 'node:stream';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../package.json' with { type: 'json' };
import type { Toolbox } from './spec.ts';

export async function serveTools(tools: Toolbox, input: Readable, output: Writable): Promise<void> {
  const server = new Server({ name: 'aweek', version: manifest.version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: await tools.list() }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { text, isError } = await tools.call(params.name, params.arguments);
    return { content: [{ type: 'text', text }], ...(isError && { isError }) };
  });
  await server.connect(new StdioServerTransport(input, output));
}
