// The shell that an agent CLI is given while the sandbox is on, and the run's end of it. Whatever that shell is asked
// to run is confined, unless the judge has let that very command out. If the sandbox cannot start, nothing runs.
import { once } from 'node:events';
import { accessSync, constants, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import type { RunnerName } from '../../core/fields.ts';
import { shellQuote } from '../../core/text/text.ts';
import { removeTree } from '../../files/folders.ts';
import { ownProgram } from '../../process/installation.ts';
import { lines } from '../../process/output.ts';
import { findOnPath } from '../../process/path.ts';
import { MARK_VARIABLE } from '../../process/processes.ts';
import { diagnose } from '../../process/sandbox/diagnosis.ts';
import type { Outcome } from '../../process/sandbox/launch.ts';
import { makeSandboxFolder } from '../../process/sandbox/sandbox.ts';
import { readReport } from '../../process/sandbox/script.ts';
import { type Call, type Order, REFUSED } from '../../process/sandbox/shell.ts';
import type { Scope } from '../policy/files.ts';
import { Enclosure, outsideEnv, type Request } from './enclosure.ts';
import { describeAftermath, type Refused } from './notes.ts';

/** The model's command in what a CLI gives its shell. `cwdFile` is where the CLI expects to read the new folder. */
export type Unwrap = (script: string) => { command: string; cwdFile?: string } | undefined;

export type Refusal = Refused | { action: 'command'; target: string; final: true };

export interface ConfinementOptions {
  runner: RunnerName;
  request: Request;
  scope: Scope;
  unwrap?: Unwrap;
}

export class Confinement {
  /** Takes bash's place, and its name, by which a CLI knows how to call it. */
  readonly shell: string;
  /** How many of the model's commands have come through. */
  commands = 0;
  readonly #options: ConfinementOptions;
  readonly #folder: string;
  readonly #enclosure: Promise<Enclosure>;
  readonly #listener = createServer((socket) => this.#accept(socket));
  readonly #calls = new Map<Socket, Promise<void>>();
  readonly #letOut: string[] = [];
  readonly #refusals = new Map<string, Refusal[]>();

  /** The sandbox gets ready while the CLI starts. */
  static async open(options: ConfinementOptions): Promise<Confinement> {
    const confinement = new Confinement(options);
    try {
      await confinement.#listen();
      return confinement;
    } catch (error) {
      await confinement.close();
      throw error;
    }
  }

  private constructor(options: ConfinementOptions) {
    this.#options = options;
    this.#folder = makeSandboxFolder();
    this.shell = join(this.#folder, 'bash');
    this.#enclosure = Enclosure.open(options.runner, options.request, options.scope, this.#folder);
    this.#enclosure.catch(() => {});
  }

  /** Lets this exact command run outside, once, unless the run is sealed. */
  letOut(command: string): void {
    if (!this.#options.scope.sealed) this.#letOut.push(command);
  }

  /** What was kept from the commands that have ended, or only from the one with this text. */
  takeRefusals(command?: string): Refusal[] {
    const taken = [...this.#refusals].filter(([text]) => (command ?? text) === text);
    for (const [text] of taken) this.#refusals.delete(text);
    return taken.flatMap(([, refusals]) => refusals);
  }

  /** Call it once the CLI's processes have ended. */
  async close(): Promise<void> {
    this.#listener.close();
    for (const socket of this.#calls.keys()) socket.destroy();
    await Promise.all(this.#calls.values());
    await (await this.#enclosure.catch(() => undefined))?.close();
    removeTree(this.#folder);
  }

  async #listen(): Promise<void> {
    const socket = join(this.#folder, 'shell');
    // An empty environment, or NODE_OPTIONS could make it load a file of the project's while still outside.
    const words = [
      '/usr/bin/env',
      '-i',
      `${MARK_VARIABLE}=${this.#options.request.mark}`,
      ...ownProgram('confined'),
      socket,
    ];
    writeFileSync(this.shell, `#!/bin/sh\nexec ${words.map(shellQuote).join(' ')} "$@"\n`, { mode: 0o700 });
    // A CLI would pass over a shell that it cannot run, as on a disk mounted `noexec`, and take the system's.
    accessSync(this.shell, constants.X_OK);
    await once(this.#listener.listen(socket), 'listening');
  }

  #accept(socket: Socket): void {
    const send = (order: Order): void => void socket.write(`${JSON.stringify(order)}\n`);
    const answering = this.#answer(lines(socket.on('error', () => socket.destroy())), send)
      .catch((error: unknown) => send({ say: `aweek's sandbox failed: ${messageOf(error)}\n`, exitCode: REFUSED }))
      .finally(() => {
        socket.end();
        this.#calls.delete(socket);
      });
    this.#calls.set(socket, answering);
  }

  async #answer(messages: AsyncIterator<string>, send: (order: Order) => void): Promise<void> {
    const receive = async <Message>(): Promise<Message | undefined> => {
      const { value, done } = await messages.next();
      return done ? undefined : JSON.parse(value);
    };
    const { request, scope, unwrap = (command): ReturnType<Unwrap> => ({ command }) } = this.#options;
    const call = await receive<Call>();
    if (!call) return;
    const { command, cwdFile } = unwrap(call.args.at(-1) ?? '') ?? {};
    // The CLI is looking at the owner's shell, to copy its aliases and variables. It goes on without them.
    if (command === undefined)
      return send({ say: "aweek's sandbox runs only a tool call's command.\n", exitCode: REFUSED });
    this.commands += 1;

    const env = outsideEnv(request, scope.projectDir);
    if (this.#letOut.includes(command)) {
      this.#letOut.splice(this.#letOut.indexOf(command), 1);
      const own = { ...request.env, PWD: call.cwd, [MARK_VARIABLE]: request.mark };
      return send({ outside: { argv: [findOnPath('bash', env) ?? '/bin/sh', '-c', command], env: own } });
    }
    const refuse = (cause: string): void => {
      const { problem, fix } = diagnose(cause, env);
      this.#refusals.set(command, [{ action: 'command', target: command, final: true }]);
      const say = `aweek refused this call, and it did not run. ${problem}\nReport that you are blocked. The owner's fix: ${fix}\n`;
      send({ say, exitCode: REFUSED });
    };
    const confined = await this.#enclosure.then((enclosure) => enclosure.confine(command, call.cwd)).catch(messageOf);
    if (typeof confined === 'string') return refuse(confined);

    send({ confined });
    const outcome = await receive<Outcome>();
    const aftermath = await confined.end(outcome);
    const { started, cwd } = readReport(outcome?.report ?? '');
    if (outcome && !started) return refuse(outcome.output);
    if (cwdFile && cwd) writeFileSync(cwdFile, `${cwd}\n`);
    const { refused, note } = describeAftermath(aftermath, scope);
    if (refused.length > 0) this.#refusals.set(command, refused);
    send({ say: note, exitCode: outcome?.exitCode || (aftermath.notKept ? 1 : 0) });
  }
}
