// A private `opencode serve`, on a port and with a password of its own.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { codeOf } from '../../core/errors.ts';
import type { Ending } from '../../core/outcome/ending.ts';
import { clip } from '../../core/text/text.ts';
import { awakeTimer } from '../../process/awake-timer.ts';
import { type Guarded, spawnGuarded } from '../../process/guarded.ts';
import { type Captured, capture, lines, parseObject } from '../../process/output.ts';
import { MAX_STDERR_BYTES, unexplainedExit } from '../cli.ts';
import type { TurnRequest } from '../runner.ts';
import { whatToInstall } from '../version.ts';

type Place = Pick<TurnRequest, 'folder' | 'env' | 'mark'>;

/** What OpenCode could call a model with. Only its server knows them all. */
export interface Credentials {
  /** Who would be billed for each, in words. */
  paid: string[];
  /** Whether it offers free public models. */
  free: boolean;
}

/** A start can lose a race, for its port or to create OpenCode's database. No model has been called by then. */
export const MAX_STARTS = 4;
const INQUIRY_TIMEOUT_MS = 60_000;

/** The server answered a request with an error. */
export class ServerRefusal extends Error {
  readonly status: number;
  readonly body: string;

  constructor(status: number, body: string) {
    super(`Its server answered ${status}: ${body}`);
    this.status = status;
    this.body = body;
  }
}

export function isLostConnection(error: unknown): boolean {
  return error instanceof Error && ('syscall' in error || codeOf(error) === 'ECONNRESET');
}

export class Server {
  readonly process: Guarded;
  readonly #password: string;
  readonly #stdout: () => Captured;
  readonly #stderr: () => Captured;

  static async startVersion1(program: string, place: Place): Promise<Server> {
    const [port, password] = [await freePort(), randomUUID()];
    const env = { ...place.env, OPENCODE_SERVER_USERNAME: 'opencode', OPENCODE_SERVER_PASSWORD: password };
    const command = [program, 'serve', '--hostname', '127.0.0.1', '--port', String(port)] as const;
    const server = new Server(await spawnGuarded(command, { ...place, env }), password);
    server.process.child.stdin.end();
    return server;
  }

  /** With `--stdio` it keeps apart from the owner's background service, and lives only while its stdin is open. */
  static async startVersion2(program: string, place: Place): Promise<Server> {
    const password = randomUUID();
    const env = { ...place.env, OPENCODE_PASSWORD: password };
    return new Server(await spawnGuarded([program, 'serve', '--stdio', '--port', '0'], { ...place, env }), password);
  }

  private constructor(process: Guarded, password: string) {
    this.process = process;
    this.#password = password;
    this.#stdout = capture(process.child.stdout, MAX_STDERR_BYTES);
    this.#stderr = capture(process.child.stderr, MAX_STDERR_BYTES);
  }

  /** Rejects if it exits first. */
  listening(): Promise<void> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        if (this.#port()) resolve();
      };
      this.process.child.stdout.on('data', check);
      check();
      void this.process.ended.then(() => reject(new Error('The server exited.')));
    });
  }

  /** For a server that is started only to be asked something. It is ended afterwards. */
  async inquire<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    const timer = awakeTimer(INQUIRY_TIMEOUT_MS, () => void this.process.end());
    try {
      await this.listening();
      return await ask();
    } finally {
      timer.cancel();
      await this.process.end();
    }
  }

  async call<Result>(
    method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE',
    path: string,
    body?: object,
  ): Promise<Result> {
    return JSON.parse((await text(await this.#open(method, path, body))) || 'null') as Result;
  }

  /** Resolves once it has subscribed. The events end when the server does. */
  async subscribe<Event extends object>(path: string): Promise<AsyncIterable<Event>> {
    const stream = await this.#open('GET', path);
    return (async function* () {
      for await (const line of lines(stream)) {
        const event = line.startsWith('data: ') && parseObject<Event>(line.slice('data: '.length));
        if (event) yield event;
      }
    })();
  }

  /** Ends the server if it is still alive, and returns the ending that describes its exit. */
  async endingOfExit(): Promise<Ending> {
    return unexplainedExit('opencode', await this.process.end(), this.#stderr().text);
  }

  /** A server that is alive but lacks a route, or answers with something else, is not one that aweek knows. */
  async endingOfFailedStart(error: unknown): Promise<Ending> {
    if (error instanceof ServerRefusal && error.status >= 500) return { kind: 'crashed', message: error.message };
    if (!(error instanceof ServerRefusal || error instanceof SyntaxError || error instanceof TypeError))
      return this.endingOfExit();
    const message = `Its server does not answer as aweek expects (${clip(error.message, 200)}). ${whatToInstall('opencode')}`;
    return { kind: 'outage', cause: 'unsupported', message };
  }

  #port(): number | undefined {
    return Number(/http:\/\/127\.0\.0\.1:(\d+)\D/.exec(this.#stdout().text)?.[1]) || undefined;
  }

  async #open(method: string, path: string, body?: object): Promise<IncomingMessage> {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const headers = { 'content-type': 'application/json' };
      const target = { host: '127.0.0.1', port: this.#port(), auth: `opencode:${this.#password}`, agent: false };
      httpRequest({ ...target, method, path, headers }, resolve)
        .on('error', reject)
        .end(body && JSON.stringify(body));
    });
    const status = response.statusCode ?? 0;
    if (status >= 400) throw new ServerRefusal(status, await text(response));
    return response;
  }
}

/** In 1.x, `--port 0` would take 4096, where the owner's own OpenCode expects to be. */
async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
