// One run of OpenCode 1.x. docs/runners.md says why it is driven this way.

import type { Agent, Config, Session, SessionPromptAsyncData } from '@opencode-ai/sdk/v2/types';
import type { Ending } from '../../../core/outcome/ending.ts';
import { REPEAT_WARNING } from '../../../core/outcome/repeats.ts';
import { type AwakeTimer, awakeTimer } from '../../../process/awake-timer.ts';
import { onAbort, STOP_GRACE_MS } from '../../cli.ts';
import { isSealed, physical } from '../../policy/files.ts';
import type { TurnEvent, TurnRequest } from '../../runner.ts';
import { Threads, UNPACED } from '../../threads.ts';
import { UNGATED } from '../endings.ts';
import { isLostConnection, MAX_STARTS, Server, ServerRefusal } from '../server.ts';
import { Shims } from '../shims.ts';
import { endingOfError, errorIn } from './ending.ts';
import { agentName, environmentFor, SESSION_RULES, unboundSubagents } from './launch.ts';
import { isFree, listProviders } from './login.ts';
import { Permissions } from './permissions.ts';
import { findProjectPlugin } from './project-plugins.ts';
import type { ServerEvent, ToolPart } from './protocol.ts';
import { StepGate } from './step-gate.ts';
import { Turn } from './turn.ts';

export async function* drive(program: string, request: TurnRequest): AsyncGenerator<TurnEvent, Ending> {
  const plugin = isSealed(request.bounds) && findProjectPlugin(request.folder);
  if (plugin) {
    const message = `OpenCode 1 would run the project's plugins (${plugin}) outside the sandbox. Install OpenCode 2 on that machine, or start its worker with --max-access shell.`;
    return { kind: 'fault', message, transient: false };
  }
  const shims = new Shims(request);
  const gate = new StepGate();
  try {
    const gateUrl = await gate.listen();
    const unbound: string[] = [];
    for (let start = 1; ; start += 1) {
      const env = environmentFor(request, shims, gateUrl, unbound);
      const server = await Server.startVersion1(program, { ...request, env });
      let ending: Ending;
      try {
        if (server.process.identity) yield { type: 'process', process: server.process.identity };
        const ready = await prepare(server, request, gateUrl);
        if ('session' in ready) return yield* converse(server, request, { ...ready, shims, gate });
        unbound.push(...(ready.unbound ?? []));
        ending = ready.ending;
        if (ending.kind !== 'crashed' && !ready.unbound) return ending;
      } finally {
        await server.process.end();
      }
      if (start === MAX_STARTS) return ending;
    }
  } finally {
    gate.close();
    shims.remove();
  }
}

interface Ready {
  session: string;
  /** The size of the conversation that is resumed. */
  earlierBytes: number;
  agents: Agent[];
  /** The providers of free public models that nobody has chosen. */
  unchosen: string[];
}

/** Everything up to the prompt. Subagents are known only now, so binding those that need it takes another start. */
async function prepare(
  server: Server,
  request: TurnRequest,
  gateUrl: string,
): Promise<Ready | { ending: Ending; unbound?: string[] }> {
  const stopListening = onAbort(request.signal, () => void server.process.end());
  try {
    await server.listening();
    const agents = await server.call<Agent[]>('GET', '/agent');
    const config = await server.call<Config>('GET', '/config');
    if (!config.instructions?.includes(gateUrl)) return { ending: UNGATED };
    const providers = request.model || config.model ? [] : await listProviders(server);
    const unchosen = request.keyless && providers.every(isFree) ? [] : providers.filter(isFree).map(({ id }) => id);
    const unbound = request.bounds === 'bypass' ? [] : unboundSubagents(agents);
    if (unbound.length > 0) {
      const message = `OpenCode lets ${unbound.join(', ')} use tools unasked, and aweek cannot override that.`;
      return { ending: { kind: 'fault', message, transient: false }, unbound };
    }
    // Without a title, OpenCode would spend a model call on making one, and not report it.
    const title = `aweek: ${request.identity?.slug ?? 'chat'}`;
    const { id, directory } = request.conversationId
      ? await server.call<Session>('GET', `/session/${encodeURIComponent(request.conversationId)}`)
      : await server.call<Session>('POST', '/session', { title, permission: SESSION_RULES });
    // Resumed from another folder, as after the project was moved, a session spends tokens and sends no event.
    if (physical(directory) !== physical(request.folder)) return { ending: { kind: 'conversation-lost' } };
    const earlier = request.conversationId ? await server.call<object[]>('GET', `/session/${id}/message`) : [];
    return { session: id, earlierBytes: Buffer.byteLength(JSON.stringify(earlier)), agents, unchosen };
  } catch (error) {
    if (request.signal.aborted) return { ending: { kind: 'stopped' } };
    if (error instanceof ServerRefusal) {
      if (error.status === 404 && request.conversationId) return { ending: { kind: 'conversation-lost' } };
      if (errorIn(error).data?.path) return { ending: endingOfError(errorIn(error)) };
    }
    return { ending: await server.endingOfFailedStart(error) };
  } finally {
    stopListening();
  }
}

async function* converse(
  server: Server,
  request: TurnRequest,
  { session, earlierBytes, agents, unchosen, shims, gate }: Ready & { shims: Shims; gate: StepGate },
): AsyncGenerator<TurnEvent, Ending> {
  let deadline: AwakeTimer | undefined;
  /** A request fails when its question was already closed, or the server has died, which its events will show. */
  const post = (path: string, body?: object): void => void server.call('POST', path, body).catch(() => {});
  const permissions = new Permissions(request, shims, agents, (id, reply) => {
    // A stopped run gets no answers, so it starts no further tool.
    if (!deadline) post(`/permission/${id}/reply`, reply);
  });
  const { pace = UNPACED } = request;
  const letStepBegin = (ticket: string): void => {
    if (!gate.holds(ticket)) return;
    pace.hold(() => void (deadline || gate.release(ticket, turn.compacted ? request.brief : undefined)));
  };
  const warn = (call: ToolPart): void => {
    const path = `/session/${call.sessionID}/message/${call.messageID}/part/${call.id}`;
    void server.call('PATCH', path, withWarning(call)).catch(() => {});
  };
  // The ticket is echoed through the event stream, so that it arrives after the usage of every earlier step.
  gate.onArrival = (ticket) =>
    void server.call('POST', '/tui/show-toast', { message: ticket, variant: 'info' }).catch(() => letStepBegin(ticket));
  const threads = new Threads(request);
  threads.told(session, earlierBytes);
  const turn = new Turn(session, unchosen, { permissions, threads, pace, warn });
  const interrupt = (): void => {
    if (deadline) return;
    post(`/session/${session}/abort`);
    server.process.noteDescendants();
    deadline = awakeTimer(STOP_GRACE_MS, () => void server.process.end());
  };
  const stopListening = onAbort(request.signal, interrupt);
  try {
    for await (const event of await server.subscribe<ServerEvent>('/event')) {
      if (event.type === 'server.connected') {
        if (request.signal.aborted) break;
        await server.call('POST', `/session/${session}/prompt_async`, promptFor(request));
      }
      if (event.type === 'tui.toast.show') letStepBegin(event.properties.message);
      if (event.type === 'message.part.updated' && event.properties.part.type === 'step-start' && !gate.wasAsked)
        turn.givenUp ??= UNGATED;
      yield* turn.read(event);
      if (turn.verdict) break;
      if (turn.givenUp) interrupt();
    }
  } catch (error) {
    if (error instanceof ServerRefusal) turn.verdict = endingOfError(errorIn(error));
    else if (!isLostConnection(error) && !request.signal.aborted) throw error;
  } finally {
    stopListening();
    deadline?.cancel();
  }
  const stopped = request.signal.aborted;
  yield* turn.lastUsage();
  if (turn.givenUp) return turn.givenUp;
  if (stopped && turn.verdict?.kind !== 'finished') return { kind: 'stopped' };
  return turn.verdict ?? (await server.endingOfExit());
}

function withWarning(call: ToolPart): object {
  const { state } = call;
  const [field, text] =
    state.status === 'error' ? ['error', state.error] : ['output', 'output' in state && state.output];
  return { ...call, state: { ...state, [field]: `${text}\n\n${REPEAT_WARNING}` } };
}

/** A `text` part reaches the model as it is. OpenCode remembers neither the agent nor the banner between turns. */
function promptFor(request: TurnRequest): SessionPromptAsyncData['body'] {
  const [providerID, ...model] = request.model?.split('/') ?? [];
  return {
    agent: agentName(request),
    model: providerID ? { providerID, modelID: model.join('/') } : undefined,
    system: (!request.identity && request.banner) || undefined,
    parts: [{ type: 'text', text: request.prompt }],
  };
}
