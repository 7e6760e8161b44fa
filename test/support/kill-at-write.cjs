// Preloaded to kill the CLI at its nth write anywhere, or in the middle of the git command that would be its nth.
const childProcess = require('node:child_process');
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const nth = Number(process.env.TEST_KILL_AT);
const { writeFileSync } = fs;
let writes = 0;

function intercept(module, name, counts, doHalf) {
  const real = module[name];
  module[name] = (...args) => {
    if (!counts(...args) || ++writes < nth) return real(...args);
    doHalf?.(real, ...args);
    process.kill(process.pid, 'SIGKILL');
  };
}

const isOwnData = (file) => !String(file).includes('compile-cache');

if (process.argv[1]?.endsWith('aweek.js')) {
  intercept(fs, 'writeFileSync', isOwnData, (_, file, data) => writeFileSync(file, data.slice(0, data.length >> 1)));
  intercept(fs, 'renameSync', isOwnData);
  intercept(fs, 'rmSync', (file) => isOwnData(file) && fs.existsSync(file));
  intercept(fs, 'copyFileSync', isOwnData, (_, __, file) => writeFileSync(file, '# v2 git bundle\n'));
  intercept(
    childProcess,
    'spawnSync',
    (_, args) => args.some((arg) => /^(fast-import|repack|bundle|update-ref)$/.test(arg)),
    (real, program, args, options) => {
      // git then meets the end of its input in the middle of a snapshot.
      if (args.includes('fast-import')) {
        const draft = `${options.cwd}/draft`;
        fs.truncateSync(draft, fs.statSync(draft).size - 30);
      }
      real(program, args, { ...options, timeout: args.includes('fast-import') ? options.timeout : 4 });
    },
  );
  syncBuiltinESMExports();
}
