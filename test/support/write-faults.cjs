// Preloaded to make one of aweek's programs fail at its nth write under .aweek/: killed there, or out of disk from there
// on. A `read-error` strikes once, at the first reading of the nth file.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const { program, nth, fault, witness, always } = JSON.parse(process.env.TEST_WRITE_FAULT);
const { writeFileSync } = fs;
let writes = 0;

const spared = fault === 'kill' && !always && fs.existsSync(witness);

const chosen = process.argv[1]?.endsWith(program);

if (chosen && fault === 'read-error' && !fs.existsSync(witness)) {
  const { readFileSync } = fs;
  const read = new Set();
  fs.readFileSync = (path, ...rest) => {
    if (!String(path).includes('/.aweek/') || read.has(path) || read.add(path).size !== nth)
      return readFileSync(path, ...rest);
    writeFileSync(witness, '');
    throw Object.assign(new Error('EIO: i/o error, read'), { code: 'EIO' });
  };
}

for (const name of chosen && !spared && fault !== 'read-error'
  ? ['writeFileSync', 'appendFileSync', 'renameSync', 'rmSync']
  : []) {
  const real = fs[name];
  const needsSpace = name.endsWith('FileSync');
  fs[name] = (path, data, ...rest) => {
    const counts = String(path).includes('/.aweek/') && (fault === 'kill' || needsSpace);
    if (!counts || ++writes < nth) return real(path, data, ...rest);
    writeFileSync(witness, '');
    if (needsSpace)
      writeFileSync(path, data.slice(0, data.length >> 1), { flag: name === 'appendFileSync' ? 'a' : 'w' });
    if (fault === 'kill') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
  };
}
syncBuiltinESMExports();
