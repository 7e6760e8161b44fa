// A toolbox as an MCP server, over any pair of streams.
import type { Readable, Writable } from 'node:stream';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../package.json' with { type: 'json' };
import { describeError, invalidInput } from '../core/errors.ts';
import { MAX_INPUT_BYTES } from '../core/json-limits.ts';
import type { Toolbox } from './spec.ts';
import { withinLimits } from './tool-input.ts';

export async function serveTools(tools: Toolbox, input: Readable, output: Writable): Promise<void> {
  const server = new Server({ name: 'aweek', version: manifest.version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: await tools.list() }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { text, isError } = await tools.call(params.name, params.arguments);
    return { content: [{ type: 'text', text }], ...(isError && { isError }) };
  });
  const checked = withinLimits((id, flaw) => {
    const error = describeError(invalidInput(`The input ${flaw}`, 'Send it in smaller parts. Nothing was changed.'));
    const result = { content: [{ type: 'text', text: JSON.stringify({ error }) }], isError: true };
    const answer =
      id === undefined ? { error: { code: ErrorCode.InvalidRequest, message: error.message } } : { id, result };
    void transport.send({ jsonrpc: '2.0', ...answer });
  });
  // What is waiting in the stream may reach the SDK joined to a message of the full size.
  const transport = new StdioServerTransport(input.pipe(checked), output, { maxBufferSize: 2 * MAX_INPUT_BYTES });
  await server.connect(transport);
}
