// Preloaded to make one of aweek's programs fail at its nth write under .aweek/: killed there, or out of disk from there on.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const { program, nth, fault, witness, always } = JSON.parse(process.env.TEST_WRITE_FAULT);
const { writeFileSync } = fs;
let writes = 0;

const spared = fault === 'kill' && !always && fs.existsSync(witness);

for (const name of process.argv[1]?.endsWith(program) && !spared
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
