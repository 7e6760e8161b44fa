import { randomUUID } from 'node:crypto';
import { awakeTimer } from '../awake-timer.ts';
import { versionOf } from '../cli.ts';
import { findOnPath } from '../path.ts';
import type { Environment, Login } from '../runner.ts';
import { Server } from './server.ts';

const TIMEOUT_MS = 60_000;

/** A provider that OpenCode can use. `env` lists the variables that may hold its key. */
export interface Provider {
  id: string;
  name: string;
  source: 'env' | 'config' | 'api' | 'custom';
  env: string[];
  key?: string;
  options: { apiKey?: string };
}

export async function checkLogin(env: Environment, folder: string): Promise<Login> {
  const path = findOnPath('opencode', env);
  const nobody = { loggedIn: false, billed: 'nobody', reportsQuota: false };
  if (!path) return nobody;
  const [version, credentials] = await Promise.all([versionOf(path, env, folder), listCredentials(path, env, folder)]);
  return {
    ...nobody,
    path,
    version,
    ...(credentials.length > 0 && { loggedIn: true, billed: credentials.join(', or ') }),
  };
}

/** Only the server knows them all: `opencode auth list` leaves out a key that sits in the configuration. */
async function listCredentials(program: string, env: Environment, folder: string): Promise<string[]> {
  const server = await Server.spawn(program, { env, folder, mark: randomUUID() });
  const timer = awakeTimer(TIMEOUT_MS, () => void server.process.end());
  try {
    if (!(await server.listening())) return [];
    const { providers } = await server.call<{ providers: Provider[] }>('GET', '/config/providers');
    return providers.flatMap((provider) => credentialOf(provider, env) ?? []);
  } finally {
    timer.cancel();
    await server.process.end();
  }
}

function credentialOf({ name, source, env: variables, key, options }: Provider, env: Environment): string | undefined {
  const variable = variables.find((candidate) => env[candidate]);
  if (options.apiKey === 'public') return `nobody, for the free models of ${name}`;
  if (source === 'config' && options.apiKey) return `the ${name} key in OpenCode's configuration`;
  if (variable && (key === undefined || key === env[variable])) return `the ${name} key from ${variable}`;
  if (key || source !== 'config') return `the ${name} login that OpenCode has stored`;
  // A provider that names no variable, such as a model on this machine, needs no key.
  return variables.length === 0 ? `whoever runs ${name}` : undefined;
}
