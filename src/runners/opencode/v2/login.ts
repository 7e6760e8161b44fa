import { randomUUID } from 'node:crypto';
import type { IntegrationInfo, ProviderInfo } from '@opencode/client';
import type { Environment } from '../../../files/environment.ts';
import { type Credentials, Server } from '../server.ts';
import { get, loadedPlugins } from './prepare.ts';

/** Through a private server, since `opencode auth list` starts the owner's service and leaves configured keys out. */
export async function listCredentials(program: string, env: Environment, folder: string): Promise<Credentials> {
  const server = await Server.startVersion2(program, { env, folder, mark: randomUUID() });
  return server.inquire(async () => {
    await loadedPlugins(server);
    const providers = await get<ProviderInfo[]>(server, '/provider');
    const integrations = await get<IntegrationInfo[]>(server, '/integration');
    const isFree = ({ settings }: ProviderInfo): boolean => settings?.apiKey === 'public';
    const paid = providers.filter((each) => !isFree(each)).flatMap((each) => credentialOf(each, integrations) ?? []);
    return { paid, free: providers.some(isFree) };
  });
}

function credentialOf(
  { name, integrationID, settings }: ProviderInfo,
  integrations: IntegrationInfo[],
): string | undefined {
  const integration = integrations.find(({ id }) => id === integrationID);
  const [connection] = integration?.connections ?? [];
  if (settings?.apiKey) return `the ${name} key in OpenCode's configuration`;
  if (connection?.type === 'env') return `the ${name} key from ${connection.name}`;
  if (connection) return `the ${name} login that OpenCode has stored`;
  // A provider that names no variable, such as a model on this machine, needs no key.
  return integration?.methods.some(({ type }) => type === 'env') ? undefined : `whoever runs ${name}`;
}
