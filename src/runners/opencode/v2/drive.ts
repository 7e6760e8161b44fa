// One run of OpenCode 2. docs/runners.md says why it is driven this way.
import { PassThrough, pipeline } from 'node:stream';
import type { OpenCodeEvent, SessionInfo } from '@opencode/client';
import type { Ending } from '../../../core/outcome/ending.ts';
import { type AwakeTimer, awakeTimer } from '../../../process/awake-timer.ts';
import { onAbort, STOP_GRACE_MS } from '../../cli.ts';
import type { TurnEvent, TurnRequest } from '../../runner.ts';
import { OPENCODE_PROVIDER } from '../description.ts';
import { isLostConnection, MAX_STARTS, Server, ServerRefusal } from '../server.ts';
import { Shims } from '../shims.ts';
import { CommandOutput } from './command-output.ts';
import { environmentFor } from './launch.ts';
import { isOwnersAsk } from './owners-ask.ts';
import { PluginGate, type Reply } from './plugin.ts';
import { get, type Prepared, prepare } from './prepare.ts';
import { type Inbound, Turn } from './turn.ts';

export async function* drive(program: string, request: TurnRequest): AsyncGenerator<TurnEvent, Ending> {
  const shims = new Shims(request);
  const gate = new PluginGate();
  try {
    const gateUrl = await gate.listen();
    // With free models on, OpenCode prefers one even to a provider that it has a key for.
    let freeModels = request.model?.startsWith(`${OPENCODE_PROVIDER}/`) === true;
    for (let start = 1; ; start += 1) {
      const env = environmentFor(request, shims, gateUrl, freeModels);
      const server = await Server.startVersion2(program, { ...request, env });
      try {
        if (server.process.identity) yield { type: 'process', process: server.process.identity };
        const ready = await whenReady(server, request, freeModels);
        if (ready === 'needs-free-models') freeModels = true;
        else if ('session' in ready) return yield* converse(server, request, { ...ready, shims, gate });
        else if (ready.ending.kind !== 'crashed' || start >= MAX_STARTS) return ready.ending;
      } finally {
        await server.process.end();
      }
    }
  } finally {
    gate.close();
    shims.remove();
  }
}

async function whenReady(server: Server, request: TurnRequest, freeModels: boolean): Promise<Prepared> {
  const stopListening = onAbort(request.signal, () => void server.process.end());
  try {
    await server.listening();
    return await prepare(server, request, freeModels);
  } catch (error) {
    if (request.signal.aborted) return { ending: { kind: 'stopped' } };
    return { ending: await server.endingOfFailedStart(error) };
  } finally {
    stopListening();
  }
}

async function* converse(
  server: Server,
  request: TurnRequest,
  { session, shims, gate }: { session: string; shims: Shims; gate: PluginGate },
): AsyncGenerator<TurnEvent, Ending> {
  const turn = new Turn(session, request, shims);
  const inbound = new PassThrough({ objectMode: true });
  const add = (message: Inbound): void => void (inbound.writable && inbound.write(message));
  const output = new CommandOutput(() => add({ type: 'output' }));
  let deadline: AwakeTimer | undefined;
  /** A request fails when the server has died, which the end of its events will show. */
  const send = (method: 'POST' | 'DELETE', path: string): void => void server.call(method, path).catch(() => {});

  gate.onQuestion = (question, answer) => {
    // A stopped run gets no answers, so it starts neither another tool nor another step.
    const reply: Reply = (given) => void (deadline || answer(given));
    if (question.type === 'call') return add({ type: 'call', call: question, reply });
    if (question.type === 'permission') {
      const { sessionID, id, action: tool, input = {} } = question;
      return void isOwnersAsk(server, request, question).then((isOwners) => {
        if (!isOwners) reply();
        else if (id) add({ type: 'call', call: { sessionID, id, tool, input, isOwnersAsk: true }, reply });
        else reply({ refusal: 'Nobody is here to approve it.' });
      });
    }
    if (question.type === 'context') return add({ ...question, reply });
    get<SessionInfo>(server, `/session/${question.sessionID}`).then(
      (totals) => add({ ...question, totals, reply }),
      () => reply({ refusal: 'aweek could not read what this conversation has spent.' }),
    );
  };
  // An interrupted session counts as ended, so nothing will ever try to resume it.
  const interrupt = (): void => {
    if (deadline) return;
    server.process.noteDescendants();
    send('POST', `/api/session/${session}/interrupt`);
    deadline = awakeTimer(STOP_GRACE_MS, () => void server.process.end());
  };

  let stopListening: (() => void) | undefined;
  try {
    pipeline(await server.subscribe<OpenCodeEvent>('/api/event'), inbound, () => {});
    if (request.signal.aborted) return { kind: 'stopped' };
    await server.call('POST', `/api/session/${session}/prompt`, { text: request.prompt });
    stopListening = onAbort(request.signal, interrupt);
    for await (const event of inbound as AsyncIterable<Inbound>) {
      output.follow(event);
      // A form waits for a person, as the first web search does until a provider is chosen.
      if (event.type === 'form.created')
        send('DELETE', `/api/session/${event.data.form.sessionID}/form/${event.data.form.id}`);
      yield* turn.read(event);
      if (turn.verdict) break;
      if (turn.givenUp) interrupt();
    }
  } catch (error) {
    if (error instanceof ServerRefusal) turn.verdict = { kind: 'fault', message: error.message, transient: false };
    else if (!isLostConnection(error)) throw error;
  } finally {
    stopListening?.();
    deadline?.cancel();
    output.stop();
  }
  const stopped = request.signal.aborted;
  yield* turn.lastUsage();
  if (turn.givenUp) return turn.givenUp;
  if (stopped && turn.verdict?.kind !== 'finished') return { kind: 'stopped' };
  return turn.verdict ?? (await server.endingOfExit());
}
