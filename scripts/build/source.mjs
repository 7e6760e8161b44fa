import { runnerImport } from 'vite';

/** Vite runs only ES modules. The source's CommonJS only loads libraries on demand, which no declaration needs. */
const skipCommonJs = { name: 'skip-commonjs', load: (id) => (id.endsWith('.cjs') ? '' : null) };

/** Imports a module of the TypeScript source into the build. */
export async function importSource(id, plugins = []) {
  return (await runnerImport(id, { plugins: [skipCommonJs, ...plugins] })).module;
}
