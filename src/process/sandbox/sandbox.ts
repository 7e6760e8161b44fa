// One sandbox: a private folder, the library's process, and the command lines that run confined.
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { shellQuote } from '../../core/text/text.ts';
import type { Environment } from '../../files/environment.ts';
import { removeTree } from '../../files/folders.ts';
import { awakeTimer } from '../awake-timer.ts';
import { type Guarded, spawnGuarded } from '../guarded.ts';
import { ownProgram, packageRoot } from '../installation.ts';
import { capture, printedLines } from '../output.ts';
import { findOnPath } from '../path.ts';
import { MARK_VARIABLE } from '../processes.ts';
import type { Launch } from './launch.ts';
import type { Layout, Rule } from './layout.ts';
import type { Answer, Question, Settings } from './library.ts';
import { hiddenSockets, mountArguments } from './mounts.ts';
import { clearPlaceholders, hideFromGit, holdPlaceholders, type Placeholders } from './placeholders.ts';
import { LAUNCHER, type Script, scriptText } from './script.ts';
import { fileRules } from './seatbelt.ts';

export const IS_LINUX = process.platform === 'linux';
/** The library runs `which`. */
export const NEEDED_PROGRAMS = IS_LINUX ? ['bwrap', 'socat', 'bash', 'which'] : ['bash'];

const IS_ROOT = process.getuid?.() === 0;
/**
 * Even with no capability left, root may write the kernel's settings in the /proc that the library mounts. So root
 * passes through the library as nobody, who may start one more bubblewrap, and that closes /proc for good.
 */
const AS_NOBODY = ['--uid', '65534', '--gid', '65534', '--cap-drop', 'ALL'];
const AS_ROOT_AGAIN = '--unshare-user --disable-userns --uid 0 --gid 0 --dev-bind / / --remount-ro /proc --'.split(' ');

/** A killed command's processes outlive its shell for a moment, and hold its placeholders until then. */
const DYING_MS = 2000;
const ANSWER_WITHIN_MS = 60_000;
/** The path of a socket in it must fit in 104 bytes, and socat must be able to read it. */
const FIT_FOR_SOCKETS = /^[\w/.-]{1,32}$/;

export interface SandboxOptions {
  /** From `makeSandboxFolder`. The sandbox removes it. */
  folder: string;
  /** Its PATH finds the programs that confine, so no command may be able to write there. Its proxy is used too. */
  env: Environment;
  /** Every command carries it. */
  mark: string;
  hosts: readonly string[];
  placeholders?: Placeholders;
}

export interface Prepared extends Launch {
  /** The layout's rules, and the sandbox's own. */
  rules: readonly Rule[];
  /** Call once the command is over, however it ended. Gives each `host:port` that it was refused. */
  end(wasKilled?: boolean): Promise<string[]>;
}

/** Inside this folder, commands can read only `open` and write only `tmp`. */
export function makeSandboxFolder(): string {
  const folder = mkdtempSync(join(realpathSync(FIT_FOR_SOCKETS.test(tmpdir()) ? tmpdir() : '/tmp'), 'aweek-sandbox-'));
  for (const name of ['open', 'tmp', 'proxy']) mkdirSync(join(folder, name));
  return folder;
}

export class Sandbox {
  readonly #options: SandboxOptions;
  readonly #settings: Settings;
  readonly #library: Guarded;
  readonly #answers: AsyncIterator<string>;
  readonly #stderr: () => { text: string };
  #commands = 0;

  /** Returns while the library is still loading. */
  static async open(options: SandboxOptions): Promise<Sandbox> {
    const { folder, env, hosts, placeholders } = options;
    const found = Object.fromEntries(NEEDED_PROGRAMS.map((name) => [name, findOnPath(name, env)]));
    const { bash, bwrap, socat, which = '/usr/bin/which' } = found;
    if (!bash || Object.values(found).includes(undefined)) throw new Error('A program that it needs is missing.');
    const programs = {
      bash: realpathSync(bash),
      bwrap: bwrap && realpathSync(bwrap),
      socat: socat && realpathSync(socat),
    };
    const settings: Settings = { id: basename(folder), folder, hosts, programs, placeholders };
    copyFileSync(join(packageRoot, 'dist/chunks/proxy-agent.jar'), join(folder, 'open/proxy-agent.jar'));
    const proxies = Object.entries(env).filter(([name]) => /^(https?|no)_proxy$/i.test(name));
    const own = { PATH: `${dirname(which)}:/usr/bin:/bin`, HOME: folder, TMPDIR: join(folder, 'proxy') };
    const place = { folder, env: { ...Object.fromEntries(proxies), ...own }, mark: settings.id };
    if (placeholders) hideFromGit(placeholders, settings.id);
    return new Sandbox(
      options,
      settings,
      await spawnGuarded([...ownProgram('sandbox'), JSON.stringify(settings)], place),
    );
  }

  private constructor(options: SandboxOptions, settings: Settings, library: Guarded) {
    this.#options = options;
    this.#settings = settings;
    this.#library = library;
    this.#answers = printedLines(library.child);
    this.#stderr = capture(library.child.stderr, 2048);
  }

  async prepare(script: Script, layout: Layout): Promise<Prepared> {
    const { folder, hosts, mark, placeholders } = this.#options;
    const { bash, bwrap } = this.#settings.programs;
    const id = `command-${++this.#commands}`;
    const file = join(folder, 'open', id);
    const env = { ...script.env, TMPDIR: IS_LINUX ? '/tmp' : join(folder, 'tmp') };
    const rules = [...this.#ownRules(), ...layout.rules];
    const whole = { links: layout.links, rules: [...rules, ...(IS_LINUX ? hiddenSockets(rules) : [])] };
    const command = ['exec', ...(bwrap && IS_ROOT ? [bwrap, ...AS_ROOT_AGAIN] : []), bash, file]
      .map(shellQuote)
      .join(' ');
    const wrapped = await this.#ask({ type: 'wrap', id, command, files: bwrap ? undefined : fileRules(whole) });
    const release = placeholders && (await holdPlaceholders(placeholders, this.#settings.id));
    const end = async (wasKilled = false): Promise<string[]> => {
      await release?.(wasKilled ? DYING_MS : 0);
      rmSync(file, { force: true });
      return (await this.#ask({ type: 'refused', id })).split('\n').filter(Boolean);
    };
    try {
      writeFileSync(file, scriptText({ ...script, env }, hosts, this.#settings.programs), { mode: 0o600 });
      const around = bwrap ? [bwrap, ...this.#bubblewrapArguments(whole), '--'] : [];
      return {
        argv: [bash, '--norc', '-c', LAUNCHER, 'aweek-sandbox', ...around, bash, '-c', wrapped],
        env: { PATH: '/usr/bin:/bin', [MARK_VARIABLE]: mark },
        rules: whole.rules,
        end,
      };
    } catch (error) {
      await end();
      throw error;
    }
  }

  async close(): Promise<void> {
    const { folder, placeholders } = this.#options;
    await this.#library.end();
    if (placeholders) await clearPlaceholders(placeholders, this.#settings.id);
    removeTree(folder);
  }

  #ownRules(): Rule[] {
    const { folder } = this.#options;
    const programs = Object.values(this.#settings.programs).filter(Boolean);
    const readable = [...programs, join(folder, 'open')].map((path): Rule => ({ path, access: 'read' }));
    const temporary = join(folder, 'tmp');
    return [
      { path: folder, access: 'hidden' },
      ...readable,
      { path: join(folder, 'proxy'), access: 'read', hasSockets: true },
      IS_LINUX ? { path: '/tmp', access: 'write', standIn: temporary } : { path: temporary, access: 'write' },
    ];
  }

  #bubblewrapArguments(layout: Layout): string[] {
    const { folder, placeholders } = this.#options;
    const options = [
      '--die-with-parent',
      '--unshare-user',
      '--unshare-ipc',
      '--chdir',
      '/',
      ...(IS_ROOT ? AS_NOBODY : []),
    ];
    if (!placeholders) return [...options, ...mountArguments(layout)];
    // The command holds the lock too, so its placeholders stay even if the process that made them dies first.
    const lock: Rule = { path: join(folder, 'lock'), access: 'read', standIn: placeholders.lockFile };
    return [...options, ...mountArguments({ ...layout, rules: [...layout.rules, lock] }), '--lock-file', lock.path];
  }

  /** The library answers in the order of the questions. */
  async #ask(question: Question): Promise<string> {
    this.#library.child.stdin.write(`${JSON.stringify(question)}\n`);
    const deadline = awakeTimer(ANSWER_WITHIN_MS, () => void this.#library.end());
    const { value, done } = await this.#answers.next();
    deadline.cancel();
    const answer: Answer = done ? { error: `Its proxy has ended. ${this.#stderr().text}`.trim() } : JSON.parse(value);
    if (answer.error !== undefined) throw new Error(answer.error);
    return answer.text;
  }
}
