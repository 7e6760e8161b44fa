#!/usr/bin/env node
// The build copies this to dist/bin/ under each program's name. Parsing the bundle would take a third of a tick, so
// its chunks load with the bytecode that the build left beside them. Under another Node they are parsed as usual.
const { existsSync, readFileSync } = require('node:fs');
const { basename, join } = require('node:path');
const { Script } = require('node:vm');

const CHUNKS = join(__dirname, '../chunks');
const loaded = new Map();

// V8 itself checks only its own version, which releases of Node share.
const bytecodeOf = (file) => `${file}.${process.version}-${process.platform}-${process.arch}`;

function compile(filename, cachedData) {
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  return new Script(source, { filename, cachedData });
}

function load(id) {
  if (!id.startsWith('.')) return require(id);
  const file = `${CHUNKS}/${basename(id)}`;
  if (!loaded.has(file)) {
    const chunk = { exports: {} };
    loaded.set(file, chunk);
    const bytecode = existsSync(bytecodeOf(file)) ? readFileSync(bytecodeOf(file)) : undefined;
    compile(file, bytecode).runInThisContext()(chunk.exports, load, chunk, file, CHUNKS);
  }
  return loaded.get(file).exports;
}

if (require.main === module) load(`./${basename(__filename, '.js')}.cjs`);
else module.exports = { bytecodeOf, compile };
