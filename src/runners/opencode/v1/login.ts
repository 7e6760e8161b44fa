import { randomUUID } from 'node:crypto';
import type { ConfigProvidersResponse, Provider } from '@opencode-ai/sdk/v2/types';
import type { Environment } from '../../../files/environment.ts';
import { type Credentials, Server } from '../server.ts';

/** Free models have the key "public". */
export const isFree = ({ options }: Provider): boolean => options.apiKey === 'public';

export async function listProviders(server: Server): Promise<Provider[]> {
  return (await server.call<ConfigProvidersResponse>('GET', '/config/providers')).providers;
}

/** Through the server, since `opencode auth list` leaves out a key that sits in the configuration. */
export async function listCredentials(program: string, env: Environment, folder: string): Promise<Credentials> {
  const server = await Server.startVersion1(program, { env, folder, mark: randomUUID() });
  const providers = await server.inquire(() => listProviders(server));
  const paid = providers.filter((each) => !isFree(each)).flatMap((each) => credentialOf(each, env) ?? []);
  return { paid, free: providers.some(isFree) };
}

function credentialOf({ name, source, env: variables, key, options }: Provider, env: Environment): string | undefined {
  const variable = variables.find((candidate) => env[candidate]);
  if (source === 'config' && options.apiKey) return `the ${name} key in OpenCode's configuration`;
  if (variable && (key === undefined || key === env[variable])) return `the ${name} key from ${variable}`;
  if (key || source !== 'config') return `the ${name} login that OpenCode has stored`;
  // A provider that names no variable, such as a model on this machine, needs no key.
  return variables.length === 0 ? `whoever runs ${name}` : undefined;
}
