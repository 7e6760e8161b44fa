// Requests and answers in both directions, one JSON message a line. Nothing is ever sent twice.
import type { Readable, Writable } from 'node:stream';
import { AweekError, describeError, SchemaError } from '../../core/errors.ts';

/** A login shell may print what it likes, so each message begins with this. */
const MARK = 'aweek-link:';
const MAX_LINE = 256 * 1024 * 1024;

type InputOf<Method> = Method extends (input: infer Input) => unknown ? Input : never;
type AnswerOf<Method> = Method extends (input: never) => infer Answer ? Awaited<Answer> : never;

/** Has the other end run one of its methods. */
export type Ask<Methods> = <Name extends keyof Methods & string>(
  method: Name,
  input: InputOf<Methods[Name]>,
) => Promise<AnswerOf<Methods[Name]>>;

type Failure = ReturnType<typeof describeError> & { isOfSchema: boolean };

interface Message {
  /** Absent when no answer is wanted. */
  id?: number;
  method?: string;
  input?: unknown;
  answer?: unknown;
  failure?: Failure;
}

const errorFrom = ({ code, message, hint, isOfSchema }: Failure): AweekError =>
  isOfSchema ? new SchemaError(message, hint) : new AweekError(code, message, hint);

export class Peer<Theirs> {
  readonly #output: Writable;
  readonly #methods = new Map<string, (input: unknown) => unknown>();
  readonly #waiting = new Map<number, { resolve(answer: unknown): void; reject(error: unknown): void }>();
  #lastId = 0;
  #explainEnd?: () => Error;

  constructor(input: Readable, output: Writable) {
    this.#output = output.on('error', () => {});
    let line = '';
    input.setEncoding('utf8').on('data', (text: string) => {
      const [first = '', ...rest] = text.split('\n');
      line += first;
      for (const next of rest) {
        this.#receive(line);
        line = next;
      }
      if (line.length > MAX_LINE) input.destroy();
    });
  }

  get hasEnded(): boolean {
    return this.#explainEnd !== undefined;
  }

  /** Lets the other end call these. */
  offer(methods: object): void {
    for (const [name, method] of Object.entries(methods)) this.#methods.set(name, method);
  }

  readonly ask: Ask<Theirs> = (method, input) =>
    new Promise((resolve, reject) => {
      if (this.#explainEnd) return reject(this.#explainEnd());
      this.#waiting.set(++this.#lastId, { resolve: resolve as (answer: unknown) => void, reject });
      this.#send({ id: this.#lastId, method, input });
    });

  tell<Name extends keyof Theirs & string>(method: Name, input: InputOf<Theirs[Name]>): void {
    this.#send({ method, input });
  }

  /** Rejects every request that is open, and each later one. */
  end(explain: () => Error): void {
    this.#explainEnd ??= explain;
    for (const { reject } of this.#waiting.values()) reject(this.#explainEnd());
    this.#waiting.clear();
  }

  #send(message: Message): void {
    if (this.#output.writable) this.#output.write(`\n${MARK}${JSON.stringify(message)}\n`);
  }

  #receive(line: string): void {
    if (!line.startsWith(MARK)) return;
    let message: Message;
    try {
      message = { ...JSON.parse(line.slice(MARK.length)) };
    } catch {
      // Something else wrote into the middle of it. Its answer would be awaited for ever.
      return void this.#output.end();
    }
    const { id = 0, method, answer, failure } = message;
    if (method !== undefined) return void this.#answer(method, message);
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (failure) waiting?.reject(errorFrom(failure));
    else waiting?.resolve(answer);
  }

  async #answer(name: string, { id, input }: Message): Promise<void> {
    try {
      const method = this.#methods.get(name);
      if (!method) throw new AweekError('ELINK_VERSION', `"${name}" is not offered.`, 'Install one aweek on both.');
      const answer = await method(input);
      if (id) this.#send({ id, answer });
    } catch (error) {
      if (id) this.#send({ id, failure: { ...describeError(error), isOfSchema: error instanceof SchemaError } });
    }
  }
}
