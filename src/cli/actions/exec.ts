import type { Command } from 'commander';
import { invalidInput } from '../../core/errors.ts';
import { call, loadModule, loadOperation, MODULE_NAMES } from '../../skills/registry.ts';
import { parseJsonInput, readInput, sourceName } from '../input.ts';
import type { Session } from '../session.ts';
import { print, toJson } from '../terminal.ts';

async function listFunctions(module: string): Promise<object> {
  const declared = Object.entries(await loadModule(module));
  return { module, functions: declared.map(([name, { summary, effect }]) => ({ name, summary, effect })) };
}

async function inputFrom(json: string | undefined, file: string | undefined): Promise<object> {
  if (file === undefined) return parseJsonInput(json ?? '{}', 'The input');
  if (json !== undefined)
    throw invalidInput('The input is given twice.', 'Use the argument or --input-json, not both.');
  return parseJsonInput(await readInput(file), `The input in ${sourceName(file)}`);
}

export async function exec(
  { options: { projectDir, yes } }: Session,
  module: string | undefined,
  name: string | undefined,
  json: string | undefined,
  { inputJson, help }: { inputJson?: string; help?: boolean },
  command: Command,
): Promise<void> {
  if (module === undefined) return help ? command.outputHelp() : print(toJson({ modules: MODULE_NAMES }));
  if (name === undefined && inputJson === undefined) return print(toJson(await listFunctions(module)));
  const { summary, effect, input: schema } = await loadOperation(module, name ?? '');
  if (help) return print(toJson({ module, name, summary, effect, input: schema }));
  const input = await inputFrom(json, inputJson);
  print(toJson(await call(module, name ?? '', yes ? { confirmed: true, ...input } : input, { projectDir })));
}
