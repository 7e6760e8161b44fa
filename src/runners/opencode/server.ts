// A private `opencode serve`, on a port and with a password of its own.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { MAX_STDERR_BYTES, unexplainedExit } from '../cli.ts';
import { type Guarded, spawnGuarded } from '../guarded.ts';
import { type Captured, capture, lines, parseObject } from '../output.ts';
import type { Ending, RunRequest } from '../runner.ts';
import type { ServerError, ServerEvent } from './protocol.ts';

/** The server answered a request with an error. */
export class ServerRefusal extends Error {
  readonly status: number;
  readonly error: ServerError;

  constructor(status: number, body: string) {
    super(`Its server answered ${status}: ${body}`);
    this.status = status;
    this.error = parseObject<ServerError>(body) ?? { name: this.message };
  }
}

export class Server {
  readonly process: Guarded;
  readonly #port: number;
  readonly #password: string;
  readonly #stdout: () => Captured;
  readonly #stderr: () => Captured;

  static async spawn(program: string, place: Pick<RunRequest, 'folder' | 'env' | 'mark'>): Promise<Server> {
    const [port, password] = [await freePort(), randomUUID()];
    const env = { ...place.env, OPENCODE_SERVER_USERNAME: 'opencode', OPENCODE_SERVER_PASSWORD: password };
    const command = [program, 'serve', '--hostname', '127.0.0.1', '--port', String(port)] as const;
    return new Server(await spawnGuarded(command, { ...place, env }), port, password);
  }

  private constructor(process: Guarded, port: number, password: string) {
    this.process = process;
    this.#port = port;
    this.#password = password;
    this.#stdout = capture(process.child.stdout, MAX_STDERR_BYTES);
    this.#stderr = capture(process.child.stderr, MAX_STDERR_BYTES);
    process.child.stdin.end();
  }

  /** False if it exits first. */
  listening(): Promise<boolean> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (this.#stdout().text.includes(`127.0.0.1:${this.#port}`)) resolve(true);
      };
      this.process.child.stdout.on('data', check);
      check();
      void this.process.ended.then(() => resolve(false));
    });
  }

  async call<Result>(method: 'GET' | 'POST' | 'PATCH', path: string, body?: object): Promise<Result> {
    return JSON.parse((await text(await this.#open(method, path, body))) || 'null') as Result;
  }

  /** Ends when the server does. */
  async *events(): AsyncGenerator<ServerEvent> {
    for await (const line of lines(await this.#open('GET', '/event'))) {
      const event = line.startsWith('data: ') && parseObject<ServerEvent>(line.slice('data: '.length));
      if (event) yield event;
    }
  }

  /** Ends the server, if it has not died already, and says how it went. */
  async death(): Promise<Ending> {
    return unexplainedExit('opencode', await this.process.end(), this.#stderr().text);
  }

  async #open(method: string, path: string, body?: object): Promise<IncomingMessage> {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const headers = { 'content-type': 'application/json' };
      const target = { host: '127.0.0.1', port: this.#port, auth: `opencode:${this.#password}`, agent: false };
      httpRequest({ ...target, method, path, headers }, resolve)
        .on('error', reject)
        .end(body && JSON.stringify(body));
    });
    const status = response.statusCode ?? 0;
    if (status >= 400) throw new ServerRefusal(status, await text(response));
    return response;
  }
}

/** `--port 0` would take 4096, where the owner's own OpenCode expects to be. */
async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
