import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { minifySync } from 'vite';
import { findSchemas } from './schemas.mjs';
import { importSource } from './source.mjs';

export const VALIDATOR_TABLE = '/src/core/built-validators.ts';
const VALIDATOR = /^validator-(\d+)$/;

/** Compiles each schema to a module of ajv's standalone code, and fills in the table that loads them. */
export async function builtValidators() {
  const { AJV_OPTIONS } = await importSource('./src/core/validate.ts');
  const ajv = new Ajv({ ...AJV_OPTIONS, code: { source: true, esm: true } });
  const schemas = await findSchemas();
  return {
    name: 'built-validators',
    enforce: 'pre',
    resolveId: (id) => (VALIDATOR.test(id) ? id : null),
    // Nobody reads this generated code, and it would be a fifth of the install.
    generateBundle(_, files) {
      for (const file of Object.values(files))
        if (VALIDATOR.test(file.facadeModuleId ?? '')) file.code = minifySync(file.fileName, file.code).code;
    },
    load(id) {
      const [, number] = VALIDATOR.exec(id) ?? [];
      const json = schemas[number];
      if (json)
        return `${standaloneCode(ajv, ajv.compile(JSON.parse(json)))}\nexport const json = ${JSON.stringify(json)};`;
      if (!id.endsWith(VALIDATOR_TABLE)) return null;
      const rows = schemas.map((json, at) => `[${json.length}, () => require('validator-${at}')]`);
      return `export const BUILT_VALIDATORS = [${rows.join(',\n')}];`;
    },
  };
}
