// Builds dist/: the bundled programs and library, the library's types, and the dashboard.
// `node scripts/build.mjs cli` builds the programs alone.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const everything = process.argv[2] !== 'cli';

for (const folder of ['bin', 'lib', 'chunks']) rmSync(`dist/${folder}`, { recursive: true, force: true });
const programs = readdirSync('bin').filter((file) => file.endsWith('.ts'));

// Rules are evaluated inside synchronous transactions, where import() is no use, and most ticks evaluate none.
// So each recurrence library becomes a chunk of its own, which the first `new` of its class requires.
const LAZY_CLASSES = { croner: 'Cron', 'rrule-temporal': 'RRuleTemporal' };
const lazyClasses = {
  name: 'lazy-classes',
  enforce: 'pre',
  resolveId: (name, importer) => (importer && Object.hasOwn(LAZY_CLASSES, name) ? `\0lazy:${name}` : null),
  load(id) {
    const [, name] = id.split('\0lazy:');
    if (!name) return null;
    return `import { createRequire } from 'node:module';
      export function ${LAZY_CLASSES[name]}(...args) {
        return new (createRequire(import.meta.url)('../chunks/${name}.js').${LAZY_CLASSES[name]})(...args);
      }`;
  },
};

// Commander loads child_process, and net with it, for subcommands that are programs of their own. aweek has none.
const leanCommander = {
  name: 'lean-commander',
  transform: (code, id) =>
    id.endsWith('commander/lib/command.js') ? code.replace("require('node:child_process')", 'null') : null,
};

// Every output sits two folders below the package, as every source file does: see src/store/installation.ts.
await build({
  configFile: false,
  logLevel: 'warn',
  plugins: [lazyClasses, leanCommander],
  ssr: { noExternal: true, external: ['fs-native-extensions'] },
  build: {
    ssr: true,
    target: 'node20',
    emptyOutDir: false,
    copyPublicDir: false,
    rolldownOptions: {
      input: {
        ...Object.fromEntries(programs.map((file) => [`bin/${basename(file, '.ts')}`, `bin/${file}`])),
        ...Object.fromEntries(
          Object.keys(LAZY_CLASSES).map((name) => [`chunks/${name}`, fileURLToPath(import.meta.resolve(name))]),
        ),
        'lib/index': 'src/index.ts',
      },
      output: { entryFileNames: '[name].js', chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});
chmodSync('dist/bin/aweek.js', 0o755);

if (everything) {
  const declarations = ['--noEmit', 'false', '--emitDeclarationOnly', '--outDir', 'dist/types'];
  execFileSync('node_modules/.bin/tsc', ['-p', 'tsconfig.node.json', '--noCheck', ...declarations], {
    stdio: 'inherit',
  });
  await build({ logLevel: 'warn' });
}
