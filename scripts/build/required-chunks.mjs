import { basename } from 'node:path';

/**
 * Gives whatever these modules `require` a chunk of its own, as the bundler does for import(). Otherwise it would be
 * inlined, and parsed at every start.
 */
export function requiredChunks(importers) {
  return {
    name: 'required-chunks',
    enforce: 'pre',
    async resolveId(name, importer, { kind }) {
      if (kind !== 'require-call' || !importers.some((path) => importer?.endsWith(path))) return null;
      const fileName = `${basename(name)}.cjs`;
      this.emitFile({ type: 'chunk', id: name, importer, fileName });
      return { id: `./${fileName}`, external: true };
    },
  };
}
