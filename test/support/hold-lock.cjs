// hold-lock.cjs <file>: takes the lock, and then stops itself, as a command does on Ctrl-Z.
const { waitForLockSync } = require('fs-native-extensions');

waitForLockSync(require('node:fs').openSync(process.argv[2], 'a'));
process.kill(process.pid, 'SIGSTOP');
