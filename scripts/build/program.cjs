#!/usr/bin/env node
// The build copies this to dist/bin/ under each program's name.
const { basename, join } = require('node:path');

// Node 22.8 and later keep compiled code between starts, and go without if the folder cannot be written. It sits
// beside the code, so it needs no home folder, goes when aweek does, and is open only to those who can change aweek.
require('node:module').enableCompileCache?.(join(__dirname, '../compile-cache'));
require(`../chunks/${basename(__filename, '.js')}.cjs`);
