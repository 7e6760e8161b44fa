// Everything between the start of an OpenCode 2 server and the prompt. No model is called here.
import { setTimeout as pause } from 'node:timers/promises';
import type {
  ConfigEntry,
  IntegrationInfo,
  McpServer,
  ModelRef,
  PluginInfo,
  ProviderInfo,
  SessionInfo,
} from '@opencode/client';
import type { Ending } from '../../../core/outcome/ending.ts';
import { physical } from '../../policy/files.ts';
import type { TurnRequest } from '../../runner.ts';
import { OPENCODE_PROVIDER } from '../description.ts';
import { ONLY_FREE_MODELS } from '../endings.ts';
import { type Server, ServerRefusal } from '../server.ts';
import { agentName, sessionRules } from './launch.ts';
import { PLUGIN_ID } from './plugin.ts';
import type { Answer } from './protocol.ts';

const POLL_MS = 25;

export type Prepared = { session: string } | { ending: Ending } | 'needs-free-models';

export async function get<Data>(server: Server, path: string): Promise<Data> {
  return (await server.call<Answer<Data>>('GET', `/api${path}`)).data;
}

export async function prepare(server: Server, request: TurnRequest, freeModels: boolean): Promise<Prepared> {
  const inactive = whyPluginIsInactive(await loadedPlugins(server));
  if (inactive) {
    const message = `aweek's plugin, which checks every tool call, is not active in OpenCode: ${inactive}`;
    return { ending: { kind: 'outage', cause: 'unsupported', message } };
  }
  const model = await chooseModel(server, request, freeModels);
  if (model === 'needs-free-models') return model;
  if ('kind' in model) return { ending: model };

  const servers = await connectedServers(server);
  const permissions = sessionRules(
    request,
    servers.some(({ name }) => name !== 'aweek'),
  );
  const session = request.conversationId
    ? await resume(server, request, { model, permissions })
    : await create(server, request, { model, permissions });
  if (!session) return { ending: { kind: 'conversation-lost' } };
  if (request.banner)
    await server.call('PUT', `/api/experimental/session/${session}/instructions/entries/aweek`, {
      value: request.banner,
    });
  return { session };
}

/** Resolves once the configuration has loaded. The list is empty until then, and then holds OpenCode's own plugins too. */
export async function loadedPlugins(server: Server): Promise<PluginInfo[]> {
  for (;;) {
    try {
      // This request waits for the loading, but on a busy machine gives up with a 503.
      await get(server, '/agent');
      const plugins = await get<PluginInfo[]>(server, '/plugin');
      if (plugins.length > 0) return plugins;
    } catch (error) {
      if (!(error instanceof ServerRefusal && error.status === 503)) throw error;
    }
    await pause(POLL_MS);
  }
}

/** OpenCode skips a plugin that fails or is forbidden, and would then run every tool unjudged. */
function whyPluginIsInactive(plugins: PluginInfo[]): string | undefined {
  const ours = plugins.find(
    ({ id, source }) => id === PLUGIN_ID || ('path' in source && source.path.includes('aweek-run-')),
  );
  if (ours?.state.status === 'active') return undefined;
  return ours?.state.error ?? 'it was not loaded. Look for a policy or a `plugins` entry that turns it off.';
}

async function chooseModel(
  server: Server,
  request: TurnRequest,
  freeModels: boolean,
): Promise<ModelRef | Ending | 'needs-free-models'> {
  const [entries, providers, usual] = await Promise.all([
    server.call<ConfigEntry[]>('GET', '/api/config'),
    get<ProviderInfo[]>(server, '/provider'),
    get<ModelRef | null>(server, '/model/default'),
  ]);
  const configured = entries.flatMap((entry) => ('info' in entry && entry.info.model) || []).at(-1);
  const chosen = request.model || configured;
  const named = typeof chosen === 'string' ? parseModel(chosen) : chosen && { ...chosen, id: chosen.model };
  const wantsFree = named ? named.providerID === OPENCODE_PROVIDER : !usual && request.keyless;
  if (wantsFree && !freeModels) return 'needs-free-models';
  const model = named ?? usual;
  if (!model) return ONLY_FREE_MODELS;
  const { providerID, id, variant } = model;
  const provider = providers.find((each) => each.id === providerID);
  if (provider && (request.keyless || !(await lacksKey(server, provider)))) return { providerID, id, variant };
  return { kind: 'outage', cause: 'logged-out', message: `It has no key or login for the provider "${providerID}".` };
}

/** A provider with an address of its own counts as usable to OpenCode, key or no key. */
async function lacksKey(server: Server, { integrationID, settings }: ProviderInfo): Promise<boolean> {
  if (settings?.apiKey || !integrationID) return false;
  const { connections, methods } = await get<IntegrationInfo>(server, `/integration/${integrationID}`);
  const variables = methods.flatMap((method) => (method.type === 'env' ? [method.names] : []));
  return connections.length === 0 && variables.some((names) => names.every((name) => name.endsWith('_API_KEY')));
}

function parseModel(name: string): ModelRef {
  const [, providerID = '', id = '', variant] = /^([^/]*)\/([^#]*)(?:#(.*))?$/.exec(name) ?? [];
  return { providerID, id, variant };
}

/** A prompt does not wait for MCP servers. OpenCode gives up on one after its own start-up limit. */
async function connectedServers(server: Server): Promise<McpServer[]> {
  for (;;) {
    const servers = await get<McpServer[]>(server, '/mcp');
    const statuses = servers.map(({ status }) => status.status);
    if (!statuses.includes('pending')) return servers.filter((_, index) => statuses[index] === 'connected');
    await pause(POLL_MS);
  }
}

interface Settings {
  model: ModelRef;
  permissions: object[];
}

async function create(server: Server, request: TurnRequest, settings: Settings): Promise<string> {
  // Without a title, OpenCode would spend a model call on making one.
  const session = { title: `aweek: ${request.identity?.slug ?? 'chat'}`, agent: agentName(request), ...settings };
  return (await server.call<Answer<SessionInfo>>('POST', '/api/session', session)).data.id;
}

/** The session may come from 1.x, or the owner may have opened it since, so every setting is given again. */
async function resume(
  server: Server,
  request: TurnRequest,
  { model, permissions }: Settings,
): Promise<string | undefined> {
  while ((await server.call<{ status: string }>('GET', '/api/experimental/migration/v1')).status === 'running')
    await pause(POLL_MS);
  const path = `/session/${encodeURIComponent(request.conversationId ?? '')}`;
  const session = await get<SessionInfo>(server, path).catch((error: unknown) => {
    if (!(error instanceof ServerRefusal && error.status < 500)) throw error;
  });
  // In another folder, as after the project was moved, it would run under that folder's configuration.
  if (!session || physical(session.location.directory) !== physical(request.folder)) return undefined;
  const agent = agentName(request);
  await server.call('PATCH', `/api${path}`, { permissions });
  if (session.agent !== agent) await server.call('POST', `/api${path}/agent`, { agent });
  await server.call('POST', `/api${path}/model`, { model });
  return session.id;
}
