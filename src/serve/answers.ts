// Calls operations for the API, keeps secrets out of what they return, and remembers it until the next change.

import type { Config } from '../core/config.ts';
import { AweekError } from '../core/errors.ts';
import { MASKED, outsideOwnFields } from '../core/secrets/mask.ts';
import type { Environment } from '../files/environment.ts';
import type { Operation } from '../skills/operation.ts';
import { call, loadOperation } from '../skills/registry.ts';
import { readConfig } from '../store/config.ts';
import type { Project } from '../store/project.ts';
import { loadMask } from '../store/secrets.ts';
import { download } from './download.ts';

const MAX_REMEMBERED = 200;

/** Undefined when the folder is not set up or its config is damaged. The operation that is called next says so. */
export function configIfReadable(project: Project): Config | undefined {
  try {
    return readConfig(project);
  } catch (error) {
    if (error instanceof AweekError) return undefined;
    throw error;
  }
}

interface Redactor {
  redact(text: string): string;
  stringify(value: unknown): string;
}

function loadRedactor(project: Project, env: Environment): Redactor {
  const mask = loadMask(project, env);
  // A command line or an address often holds a key, and nothing tells which part it is.
  const { notifyCommand, pingUrl } = configIfReadable(project) ?? {};
  const redact = (text: string): string =>
    text === notifyCommand ? MASKED : mask(pingUrl ? text.replaceAll(pingUrl, MASKED) : text);
  const stringify = (value: unknown): string => {
    const json = JSON.stringify(value);
    // Most answers hold no secret, and one look at all their text is far quicker than one at each string.
    const text = json.replace(/\\(?:u....|.)/g, (sequence) => JSON.parse(`"${sequence}"`));
    if (redact(text) === text && !(notifyCommand && text.includes(notifyCommand))) return json;
    return JSON.stringify(outsideOwnFields(redact)(value));
  };
  return { redact, stringify };
}

/** Converts query strings to their fields' types. A value that does not fit is left for the schema to refuse. */
function fromQuery({ input }: Operation, query: Record<string, string>): Record<string, unknown> {
  const convert = (name: string, text: string): unknown => {
    const type: unknown = input.properties[name]?.type;
    if (type === 'integer' && /^\d+$/.test(text)) return Number(text);
    if (type === 'boolean' && /^(true|false)$/.test(text)) return text === 'true';
    return type === 'array' ? text.split(',') : text;
  };
  return Object.fromEntries(Object.entries(query).map(([name, text]) => [name, convert(name, text)]));
}

export class Answers {
  private readonly open: () => Project;
  private readonly env: Environment;
  private readonly remembered = new Map<string, Promise<Buffer<ArrayBuffer>>>();
  private loaded: Redactor | undefined;

  constructor(open: () => Project, env: Environment) {
    this.open = open;
    this.env = env;
  }

  /** Everything that is served as JSON passes through here. */
  stringify(value: unknown): string {
    return this.redactor.stringify(value);
  }

  download(query: Record<string, string>, headOnly: boolean): Promise<Response> {
    return download(this.open(), query, { redact: this.redactor.redact, headOnly });
  }

  read(module: string, name: string, query: Record<string, string>): Promise<Buffer<ArrayBuffer>> {
    // These are large, quick to read again, and change without a commit.
    const isLarge = name === 'transcript' || (module === 'deliverables' && name === 'read');
    // Results come from git, whose changes are not watched.
    if (isLarge || module === 'results') return this.ask(module, name, query);
    const key = JSON.stringify([module, name, query]);
    const answer = this.remembered.get(key) ?? this.ask(module, name, query);
    if (this.remembered.size >= MAX_REMEMBERED) this.remembered.clear();
    this.remembered.set(key, answer);
    return answer;
  }

  forget(): void {
    this.remembered.clear();
    this.loaded = undefined;
  }

  private get redactor(): Redactor {
    this.loaded ??= loadRedactor(this.open(), this.env);
    return this.loaded;
  }

  private async ask(module: string, name: string, query: Record<string, string>): Promise<Buffer<ArrayBuffer>> {
    const operation = await loadOperation(module, name);
    if (operation.effect !== 'read') throw new Error(`The API is read-only, and ${module} ${name} is not a read.`);
    return Buffer.from(
      this.stringify(await call(module, name, fromQuery(operation, query), { env: this.env }, this.open)),
    );
  }
}
