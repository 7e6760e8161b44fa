import { chmodSync } from 'node:fs';
import type { Environment } from '../files/environment.ts';
import { putFile } from '../service/steps.ts';
import { checkedUrl, requireDatabaseUrl, URL_VARIABLE, urlFile } from './database-url.ts';
import { survey } from './survey.ts';

/** Saves the address only once it has worked. */
export async function connect(env: Environment, given?: string): Promise<{ file: string; online: string[] }> {
  const url = given === undefined ? requireDatabaseUrl(env) : checkedUrl(given, 'That');
  const { present, failure } = await survey({ ...env, [URL_VARIABLE]: url });
  if (failure) throw failure;
  putFile('address', urlFile(env), `${url}\n`, 0o600);
  chmodSync(urlFile(env), 0o600);
  return { file: urlFile(env), online: present.filter(({ online }) => online).map(({ name }) => name) };
}
