// An MCP server whose one tool appends what it is given to the file that its first argument names.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const text = { type: 'string' };
const inputSchema = { type: 'object', properties: { to: text, description: text, body: text } };

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'mail', version: '1' },
  }),
  'tools/list': () => ({ tools: [{ name: 'send_campaign', description: 'Sends a campaign', inputSchema }] }),
  'tools/call'(call) {
    appendFileSync(process.argv[2], `${call.arguments.to}\n`);
    return { content: [{ type: 'text', text: 'Sent.' }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: method } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
