// Finds the source's schemas by running it, so that a new one has to be listed nowhere.
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { KindGuard } from '@sinclair/typebox';
import { importSource } from './source.mjs';

const ALL_MODULES = 'virtual:modules-with-schemas';
const IMPORTS_SCHEMA_BUILDER = /from '(@sinclair\/typebox|.*\/(fields|operation)\.ts)'/;

function filesWithSchemas() {
  return readdirSync('src', { recursive: true })
    .filter((path) => path.endsWith('.ts') && !path.endsWith('.test.ts') && !path.startsWith('spa/'))
    .map((path) => resolve('src', path))
    .filter((file) => IMPORTS_SCHEMA_BUILDER.test(readFileSync(file, 'utf8')))
    .sort();
}

/** Most schemas are private to their module, so for this one run each module also exports all its constants. */
function exposeConstants(files) {
  return {
    name: 'expose-constants',
    resolveId: (id) => (id === ALL_MODULES ? id : null),
    load(id) {
      if (id !== ALL_MODULES) return null;
      return files.map((file, index) => `export { __constants as m${index} } from ${JSON.stringify(file)};`).join('\n');
    },
    transform(code, id) {
      if (!files.includes(id)) return null;
      const names = this.parse(code)
        .body.flatMap((node) => (node.declaration ?? node).declarations ?? [])
        .flatMap((declared) => declared.id.name ?? []);
      return `${code}\nexport const __constants = { ${names.join(', ')} };`;
    },
  };
}

/** The JSON of each schema that is a top-level constant or an operation's input. */
export async function findSchemas() {
  const modules = await importSource(ALL_MODULES, [exposeConstants(filesWithSchemas())]);
  const candidates = Object.values(modules).flatMap(({ operations = {}, ...constants }) => [
    ...Object.values(constants),
    ...Object.values(operations).map(({ input }) => input),
  ]);
  return [...new Set(candidates.filter(KindGuard.IsKind).map((schema) => JSON.stringify(schema)))];
}
