// Builds dist/: the bundled programs and library, the library's types, the dashboard and the third-party notices.
// `node scripts/build.mjs cli` builds the programs alone.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { collectPackages, noticesFor } from './build/notices.mjs';
import { requiredChunks } from './build/required-chunks.mjs';
import { builtValidators, VALIDATOR_TABLE } from './build/validators.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
// Vite would set this at its first use, which is to run the source, and then bundle React's development build.
process.env.NODE_ENV = 'production';
const programs = readdirSync('bin').map((file) => basename(file, '.ts'));
const bundledPackages = new Set();

/**
 * Loading a file costs Node more than a few unused functions do. So each of these modules shares one chunk with all
 * that it imports and no earlier line has taken. The first line keeps the small programs from loading the others.
 */
const SHARED_CHUNKS = {
  basics: /\/src\/(core\/errors|files\/(folders|text-file)|process\/(installation|processes))\.ts$/,
  locks: /\/src\/(store\/(locks|records\/alarm)|heartbeat\/launch)\.ts$/,
  store: /\/src\/(store\/(project|config|identity|migrations)|skills\/registry)\.ts$/,
  schedule: /\/src\/(heartbeat\/state|core\/schedule\/decide)\.ts$/,
};

/** The source is ES modules, but the bundle is CommonJS, which Node loads in half the time. */
async function bundle() {
  // Chunks sit two folders below the package, as every source file does: see src/process/installation.ts.
  await build({
    configFile: false,
    logLevel: 'warn',
    plugins: [
      requiredChunks(['/src/core/on-demand.cjs', VALIDATOR_TABLE]),
      await builtValidators(),
      collectPackages(bundledPackages),
    ],
    // The lock library finds its binary from its own place on the disk.
    ssr: { noExternal: true, external: ['fs-native-extensions'] },
    build: {
      ssr: true,
      target: 'node20',
      outDir: 'dist/chunks',
      copyPublicDir: false,
      rolldownOptions: {
        makeAbsoluteExternalsRelative: false,
        input: Object.fromEntries([...programs.map((name) => [name, `bin/${name}.ts`]), ['index', 'src/index.ts']]),
        output: {
          format: 'cjs',
          dynamicImportInCjs: false,
          codeSplitting: {
            groups: Object.entries(SHARED_CHUNKS).map(([name, test], line, all) => ({
              name,
              test,
              priority: all.length - line,
            })),
          },
          comments: { legal: true, jsdoc: false, annotation: false },
          entryFileNames: '[name].cjs',
          chunkFileNames: '[name]-[hash].cjs',
        },
      },
    },
  });
}

function writeEntries() {
  rmSync('dist/compile-cache', { recursive: true, force: true });
  for (const folder of ['dist/bin', 'dist/lib']) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
  }
  for (const name of programs)
    writeFileSync(`dist/bin/${name}.js`, readFileSync('scripts/build/program.cjs'), { mode: 0o755 });
  writeFileSync('dist/bin/package.json', '{ "type": "commonjs" }\n');
  writeFileSync('dist/lib/index.js', "export * from '../chunks/index.cjs';\n");
}

await bundle();
// Of the sandbox library's own files, aweek needs only the one that leads Java to the proxy.
copyFileSync(
  'node_modules/@anthropic-ai/sandbox-runtime/vendor/java-proxy-agent/srt-proxy-agent.jar',
  'dist/chunks/proxy-agent.jar',
);
writeEntries();

if (process.argv[2] !== 'cli') {
  rmSync('dist/types', { recursive: true, force: true });
  execFileSync('node_modules/.bin/tsc', ['-p', 'tsconfig.library.json'], { stdio: 'inherit' });
  await build({ logLevel: 'warn', plugins: [collectPackages(bundledPackages)] });
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(bundledPackages));
}
