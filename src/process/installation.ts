import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder that holds aweek's package.json. Source files and built files both sit two folders below it. */
export const packageRoot = join(fileURLToPath(import.meta.url), '../../..');

/** The command line for one of the programs in bin/. */
export function ownProgram(
  name: 'aweek' | 'worker' | 'sleeper' | 'courier' | 'guard' | 'tools' | 'sandbox' | 'confined',
): [node: string, script: string] {
  return [process.execPath, join(packageRoot, 'dist/bin', `${name}.js`)];
}
