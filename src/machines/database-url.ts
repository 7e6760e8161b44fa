// Where the database's address comes from. It holds a password, so it never goes into a project or a scheduled job.
import { join } from 'node:path';
import { AweekError, FileError } from '../core/errors.ts';
import { percentDecoded, shellQuote } from '../core/text/text.ts';
import type { Environment } from '../files/environment.ts';
import { readTextFile, statFile } from '../files/text-file.ts';
import { userFolder } from '../store/user-folder.ts';

export const URL_VARIABLE = 'AWEEK_DATABASE_URL';

export const urlFile = (env: Environment): string => join(userFolder(env), 'database-url');

/** A password with a bare `/`, `?` or `#` ends the host early. The driver would then take the user's name for it. */
const CUT_PASSWORD = /^\w+:\/\/[^/?#]*(\/[^?]*|[/?][^=]*|.*#.*)@/;

/** Its refusal never repeats the text. */
export function checkedUrl(text: string, source: string): string {
  const url = text.trim();
  const isAddress = /^postgres(ql)?:\/\/\S+$/.test(url) && URL.canParse(url.replace('@/', '@localhost/'));
  const decodes = (url.match(/(%[\da-f]{2})+/gi) ?? []).every((escapes) => percentDecoded(escapes) !== escapes);
  if (isAddress && decodes && !CUT_PASSWORD.test(url)) return url;
  throw new AweekError(
    'EDATABASE_URL',
    `${source} is not a PostgreSQL address.`,
    'Give only the address, as postgres://USER:PASSWORD@HOST/DATABASE. Percent-encode any space, %, #, ? or / in the password.',
  );
}

export function findDatabaseUrl(env: Environment): string | undefined {
  if (env[URL_VARIABLE]?.trim()) return checkedUrl(env[URL_VARIABLE], URL_VARIABLE);
  const file = urlFile(env);
  if (((statFile(file)?.mode ?? 0) & 0o077) !== 0)
    throw new FileError(file, 'can be read by other users.', `Run \`chmod 600 ${shellQuote(file)}\`.`);
  const text = readTextFile(file);
  return text === undefined ? undefined : checkedUrl(text, file);
}

export function requireDatabaseUrl(env: Environment): string {
  const url = findDatabaseUrl(env);
  if (url) return url;
  throw new AweekError(
    'ENO_DATABASE',
    'No database is named for working with other machines.',
    `Run \`aweek machines connect\`, or set ${URL_VARIABLE}.`,
  );
}
