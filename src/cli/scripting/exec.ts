// `aweek exec` always prints JSON, with or without `--json`.

import { invalidInput } from '../../core/errors.ts';
import { loadModule, loadOperation, MODULE_NAMES } from '../../skills/registry.ts';
import { parseJsonInput, readInput, sourceName } from '../input.ts';
import type { Session } from '../session.ts';
import { print, toJson } from '../terminal.ts';

export function listModules(): void {
  print(toJson({ modules: MODULE_NAMES }));
}

export async function listFunctions(module: string): Promise<void> {
  const declared = Object.entries(await loadModule(module));
  print(toJson({ module, functions: declared.map(([name, { summary, effect }]) => ({ name, summary, effect })) }));
}

export async function describeOperation(module: string, name: string): Promise<void> {
  const { summary, effect, input } = await loadOperation(module, name);
  print(toJson({ module, name, summary, effect, input }));
}

async function inputFrom(json: string | undefined, file: string | undefined): Promise<object> {
  if (file === undefined) return parseJsonInput(json ?? '{}', 'The input');
  if (json !== undefined)
    throw invalidInput('The input is given twice.', 'Use the argument or --input-json, not both.');
  return parseJsonInput(await readInput(file), `The input in ${sourceName(file)}`);
}

export async function callOperation(
  { options: { yes }, call }: Session,
  module: string,
  name: string,
  source: { json?: string; file?: string },
): Promise<void> {
  await loadOperation(module, name); // Refuses an unknown operation before waiting on stdin.
  const input = await inputFrom(source.json, source.file);
  print(toJson(await call(module, name, yes ? { confirmed: true, ...input } : input)));
}
