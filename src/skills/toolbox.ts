// The operations as tools for a model: an agent's when the environment names a run, and the owner's otherwise.
import { AweekError, describeError } from '../core/errors.ts';
import { kindOf } from '../core/task/kinds.ts';
import type { Toolbox } from '../run/spec.ts';
import { findRun } from '../store/records/runs.ts';
import { plainSchema } from './plain-schema.ts';
import { type Call, type CallOptions, call, listOperations, MODULES_WITH_TOOLS, openProject } from './registry.ts';

type Offered = Awaited<ReturnType<typeof listOperations>>[number] & { tool: string };

export function openToolbox(options: CallOptions, through?: Call): Toolbox {
  const { AWEEK_RUN_ID: runId, AWEEK_READ_ONLY: readOnly } = options.env ?? process.env;
  const offered = async (): Promise<Offered[]> =>
    (await listOperations(runId ? MODULES_WITH_TOOLS : undefined))
      .filter(({ operation }) => Boolean(operation.tool) === Boolean(runId))
      .filter(({ operation }) => !readOnly || operation.effect === 'read')
      .map((entry) => ({ ...entry, tool: entry.operation.tool ?? `${entry.module}_${entry.name}` }));

  return {
    async list() {
      const kind = kindOf((runId && findRun(openProject(options), runId)) || {}).name;
      return (await offered())
        .filter(({ operation }) => (operation.offeredIn ?? kind) === kind)
        .map(({ tool, operation: { summary, input, effect } }) => ({
          name: tool,
          description: `${summary}.`,
          inputSchema: { ...plainSchema(input), type: 'object' },
          annotations: { readOnlyHint: effect === 'read', destructiveHint: effect === 'destructive' },
        }));
    },
    async call(name, input) {
      try {
        const entry = (await offered()).find(({ tool }) => tool === name);
        if (!entry) throw new AweekError('EUNKNOWN_OPERATION', `There is no tool "${name}" here.`, 'List the tools.');
        const { module, name: operation } = entry;
        const result = await (through ? through(module, operation, input) : call(module, operation, input, options));
        return { text: JSON.stringify(result), isError: false };
      } catch (error) {
        return { text: JSON.stringify({ error: describeError(error) }), isError: true };
      }
    },
  };
}
