// Builds dist/: the bundled programs and library, the library's types, and the dashboard.
// `node scripts/build.mjs cli` builds the programs alone.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { build } from 'vite';
import starter from './start-program.cjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const programs = readdirSync('bin').map((file) => basename(file, '.ts'));

// core calls these inside synchronous transactions, where import() is no use, and most ticks need none of them.
// So each becomes a chunk of its own, which the first `new` of its class requires.
const LAZY_CLASSES = { ajv: 'Ajv', croner: 'Cron', 'rrule-temporal': 'RRuleTemporal' };
const lazyClasses = {
  name: 'lazy-classes',
  enforce: 'pre',
  resolveId: (name, importer) =>
    Object.hasOwn(LAZY_CLASSES, name) && importer?.includes('/src/core/') ? `\0lazy:${name}` : null,
  load(id) {
    const [, name] = id.split('\0lazy:');
    if (!name) return null;
    const constructorName = LAZY_CLASSES[name];
    return `export function ${constructorName}(...args) { return new (require('./${name}.cjs').${constructorName})(...args); }`;
  },
};

// Commander loads child_process, and net with it, for subcommands that are programs of their own. aweek has none.
// The lock library searches for its binary through five packages, though the path follows from the platform.
const leanLibraries = {
  name: 'lean-libraries',
  transform(code, id) {
    if (id.endsWith('commander/lib/command.js')) return code.replace("require('node:child_process')", 'null');
    if (!id.endsWith('fs-native-extensions/binding.js')) return null;
    const path =
      "['fs-native-extensions/prebuilds', process.platform + '-' + process.arch, 'fs-native-extensions.node']";
    return `module.exports = require(${path}.join('/'));`;
  },
};

/** The source is ES modules, but the bundle is CommonJS, which Node loads in half the time. */
async function bundle() {
  const lazy = Object.keys(LAZY_CLASSES).map((name) => [name, fileURLToPath(import.meta.resolve(name))]);
  // Chunks sit two folders below the package, as every source file does: see src/process/installation.ts.
  await build({
    configFile: false,
    logLevel: 'warn',
    plugins: [lazyClasses, leanLibraries],
    ssr: { noExternal: true },
    build: {
      ssr: true,
      target: 'node20',
      outDir: 'dist/chunks',
      copyPublicDir: false,
      rolldownOptions: {
        external: lazy.map(([name]) => `./${name}.cjs`),
        makeAbsoluteExternalsRelative: false,
        input: Object.fromEntries([
          ...programs.map((name) => [name, `bin/${name}.ts`]),
          ...lazy,
          ['index', 'src/index.ts'],
        ]),
        output: {
          format: 'cjs',
          dynamicImportInCjs: false,
          comments: { legal: true, jsdoc: false, annotation: false },
          entryFileNames: '[name].cjs',
          chunkFileNames: '[name]-[hash].cjs',
        },
      },
    },
  });
}

/** Larger is only Slack's SDK, which a long-lived process loads once. */
const LARGEST_PRECOMPILED = 500_000;

function precompile() {
  for (const file of readdirSync('dist/chunks').map((name) => `dist/chunks/${name}`)) {
    if (statSync(file).size > LARGEST_PRECOMPILED) continue;
    // The flag compiles every function now. It must be back before the bytecode is taken, or V8 would refuse that.
    setFlagsFromString('--no-lazy');
    const script = starter.compile(file);
    setFlagsFromString('--lazy');
    writeFileSync(starter.bytecodeOf(file), script.createCachedData());
  }
}

function writeEntries() {
  for (const folder of ['dist/bin', 'dist/lib']) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
  }
  for (const name of programs)
    writeFileSync(`dist/bin/${name}.js`, readFileSync('scripts/start-program.cjs'), { mode: 0o755 });
  writeFileSync('dist/bin/package.json', '{ "type": "commonjs" }\n');
  writeFileSync('dist/lib/index.js', "export * from '../chunks/index.cjs';\n");
}

await bundle();
precompile();
writeEntries();

if (process.argv[2] !== 'cli') {
  const declarations = ['--noEmit', 'false', '--emitDeclarationOnly', '--outDir', 'dist/types'];
  execFileSync('node_modules/.bin/tsc', ['-p', 'tsconfig.node.json', '--noCheck', ...declarations], {
    stdio: 'inherit',
  });
  await build({ logLevel: 'warn' });
}
