// Preloaded, it adds every module that the process loaded to the file that TEST_MODULE_LOG names.
const { appendFileSync } = require('node:fs');

process.on('exit', () => {
  if (process.env.TEST_MODULE_LOG)
    appendFileSync(process.env.TEST_MODULE_LOG, `${Object.keys(require.cache).join('\n')}\n`);
});
