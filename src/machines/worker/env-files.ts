// What a machine keeps of its own: its folder, its `.env` files, and so its secrets.
import { join } from 'node:path';
import { FileError } from '../../core/errors.ts';
import { formsOf } from '../../core/secrets/mask.ts';
import { secretsToMask } from '../../core/secrets/rule.ts';
import { parseEnvFile, type Variable, valuesInEnvFile } from '../../core/text/env-file.ts';
import type { Environment } from '../../files/environment.ts';
import { listFolder, readTextFile } from '../../files/text-file.ts';
import { userFolder } from '../../store/user-folder.ts';
import { findDatabaseUrl, URL_VARIABLE } from '../database-url.ts';

/** The sandbox hides it from every run. */
export const machineFolder = (env: Environment, name: string): string => join(userFolder(env), 'machines', name);

function variablesIn(file: string): Variable[] {
  return parseEnvFile(readTextFile(file) ?? '', (flaw) => new FileError(file, flaw));
}

/** The variables for every agent, and over them those for this one. */
export function readMachineEnv(folder: string, agent?: string): Record<string, string> {
  const files = [join(folder, '.env'), ...(agent ? [join(folder, `${agent}.env`)] : [])];
  return Object.fromEntries(files.flatMap(variablesIn).map(({ name, value }) => [name, value]));
}

/** Every form of every secret that the machine has, whichever agent it is for. */
export function readMachineSecrets(folder: string, env: Environment): string[] {
  const texts = listFolder(folder).flatMap((name) => (name.endsWith('.env') && readTextFile(join(folder, name))) || []);
  const inherited = Object.entries({ ...env, [URL_VARIABLE]: findDatabaseUrl(env) });
  return formsOf(
    [
      ...texts.flatMap(valuesInEnvFile),
      ...inherited.map(([name, value = '']) => ({ name, value, isInherited: true })),
    ].flatMap(secretsToMask),
  );
}
