// aweek's operations as MCP tools on stdio: an agent's tools inside a run, and the owner's anywhere else.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import manifest from '../../package.json' with { type: 'json' };
import { AweekError, describeError } from '../core/errors.ts';
import { type CallOptions, call, listOperations, openProject } from '../skills/registry.ts';
import { findRun } from '../store/records/runs.ts';
import { plainSchema } from './plain-schema.ts';

export async function serveMcp(options: CallOptions): Promise<void> {
  const { AWEEK_RUN_ID: insideRun, AWEEK_READ_ONLY: readOnly } = options.env ?? process.env;
  const offered = (await listOperations())
    .filter(({ operation }) => Boolean(operation.tool) === Boolean(insideRun))
    .filter(({ operation }) => !readOnly || operation.effect === 'read')
    .map((entry) => ({ ...entry, tool: entry.operation.tool ?? `${entry.module}_${entry.name}` }));
  const kindOfRun = insideRun && findRun(openProject(options), insideRun)?.plansWeek ? 'planning' : 'work';
  const listed = offered.filter(({ operation }) => (operation.offeredIn ?? kindOfRun) === kindOfRun);

  const server = new Server({ name: 'aweek', version: manifest.version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: listed.map(({ tool, operation: { summary, input, effect } }) => ({
      name: tool,
      description: `${summary}.`,
      inputSchema: { ...plainSchema(input), type: 'object' as const },
      annotations: { readOnlyHint: effect === 'read', destructiveHint: effect === 'destructive' },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    try {
      const entry = offered.find(({ tool }) => tool === params.name);
      if (!entry)
        throw new AweekError('EUNKNOWN_OPERATION', `There is no tool "${params.name}" here.`, 'List the tools.');
      return {
        content: [
          { type: 'text', text: JSON.stringify(await call(entry.module, entry.name, params.arguments, options)) },
        ],
      };
    } catch (error) {
      return { isError: true, content: [{ type: 'text', text: JSON.stringify({ error: describeError(error) }) }] };
    }
  });
  await server.connect(new StdioServerTransport());
}
