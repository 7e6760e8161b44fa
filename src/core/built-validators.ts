import type { ValidateFunction } from 'ajv';

/**
 * Loaders for the validators that ajv compiled during the build, by their schema's JSON. Loading ajv and compiling
 * would take longer than an idle tick. scripts/build/validators.mjs fills this in; run from source, it is empty.
 */
export const BUILT_VALIDATORS: ReadonlyMap<string, () => ValidateFunction> = new Map();
