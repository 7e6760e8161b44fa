// An MCP server with 60 tools of about 2 kB each, the size of a popular issue tracker's.
import { createInterface } from 'node:readline';

const sentence = 'Filters the records by this field, and accepts either its name or its id. ';
const field = { type: 'string', description: sentence.repeat(2) };
const tools = Array.from({ length: 60 }, (_, number) => ({
  name: `operation_${number}`,
  description: `Operation ${number} of the tracker. ${sentence.repeat(6)}`,
  inputSchema: {
    type: 'object',
    properties: Object.fromEntries([...'abcdefgh'].map((name) => [`field_${name}`, field])),
  },
}));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const results = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'large', version: '1' },
    },
    'tools/list': { tools },
    'tools/call': { content: [{ type: 'text', text: `Ran ${params?.name}.` }] },
  };
  const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
