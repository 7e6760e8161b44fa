import type { ValidateFunction } from 'ajv';

/**
 * Loaders for the validators that ajv compiled during the build, since loading ajv and compiling would take longer than
 * an idle tick. Each is listed by the length of its schema's JSON: the texts themselves would slow every start.
 * scripts/build/validators.mjs fills this in; run from source, it is empty.
 */
export const BUILT_VALIDATORS: readonly [length: number, load: () => { json: string; validate: ValidateFunction }][] =
  [];
