// The shell of an agent whose commands run in the sandbox.
import { actAsShell } from '../src/process/sandbox/shell.ts';

const [socketPath = '', ...args] = process.argv.slice(2);
void actAsShell(socketPath, args).then((exitCode) => process.stdout.write('', () => process.exit(exitCode)));
