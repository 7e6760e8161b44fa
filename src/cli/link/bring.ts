// What goes to the server with a command. The laptop chooses it from what the owner typed: the server never asks for a file.
import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { FileError } from '../../core/errors.ts';
import { readTextFile } from '../../files/text-file.ts';
import type { Brought } from '../../skills/brought.ts';
import type { Link } from '../../store/links.ts';
import { RUNNER_NAMES } from '../choices.ts';
import { readInput } from '../input.ts';
import type { CommandLine, Variables } from './protocol.ts';

/** The options whose value is a file that the command reads. */
export const FILE_OPTIONS = ['--prompt-file', '--compact'];

const VARIABLES = ['AWEEK_READ_ONLY', 'TERM', 'NO_COLOR', 'FORCE_COLOR'];

/** For a command's words, or a module and its operation. A secret goes only to what is documented to read it. */
export function variablesFor(subject = '', action = ''): Variables {
  const names = [
    ...VARIABLES,
    ...(subject === 'serve' ? ['AWEEK_SERVE_TOKEN'] : []),
    ...(subject === 'machines' && action === 'connect' ? ['AWEEK_DATABASE_URL'] : []),
    ...(subject === 'slack-init' ? Object.keys(process.env).filter((name) => name.startsWith('SLACK_')) : []),
  ];
  return Object.fromEntries(names.map((name) => [name, process.env[name] ?? null]));
}

export function wordsOf(command: CommandUnknownOpts): string[] {
  return command.parent ? [...wordsOf(command.parent), command.name()] : [];
}

export async function inputsOf(command: CommandUnknownOpts): Promise<CommandLine['inputs']> {
  const inputs: CommandLine['inputs'] = [];
  for (const option of command.options.filter(({ long = '' }) => FILE_OPTIONS.includes(long))) {
    const file = command.getOptionValue(option.attributeName());
    if (typeof file === 'string') inputs.push([file, await readInput(file)]);
  }
  return inputs;
}

/** The laptop's identity files, without those that cannot be read. */
async function subagentsOf(projectDir: string): Promise<Brought['subagents']> {
  const { discoverIdentityFiles, readIdentity } = await import('../../subagents/discovery.ts');
  return discoverIdentityFiles({ projectDir, runner: RUNNER_NAMES[0], env: process.env }).flatMap((file) => {
    try {
      const { description } = readIdentity(file);
      return file.slug ? { ...file, description, text: readTextFile(file.path) ?? '' } : [];
    } catch (error) {
      if (error instanceof FileError) return [];
      throw error;
    }
  });
}

interface Needs {
  /** A team's folder or git address. */
  source?: unknown;
  starter?: unknown;
  setsUp?: boolean;
  hires?: boolean;
}

/** A git address is cloned here too, with the owner's own credentials. */
async function sourceOf({ source, starter }: Needs): Promise<Brought['source']> {
  const here = { env: process.env };
  const read =
    typeof starter === 'string'
      ? (await (await import('../../skills/templates/starters.ts')).readStarter(starter, here)).source
      : typeof source === 'string' && (await (await import('../../skills/team/source.ts')).readSource(source, here));
  return read ? { label: read.label, texts: [...read.texts], ignored: read.ignored } : undefined;
}

export async function bring({ dir }: Link, needs: Needs): Promise<Brought> {
  return {
    timeZone: needs.setsUp ? (await import('../../service/this-machine.ts')).systemZone() : undefined,
    source: await sourceOf(needs),
    subagents: needs.hires ? await subagentsOf(dir) : undefined,
  };
}
