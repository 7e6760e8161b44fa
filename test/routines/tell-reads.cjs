// Preloaded, it names on stderr every file that the process reads, and so every chunk that it loads.
const fs = require('node:fs');

const { readFileSync } = fs;
fs.readFileSync = (file, options) => {
  process.stderr.write(`${file}\n`);
  return readFileSync(file, options);
};
