// A run's sandbox: it confines each command to the run's access level, and says afterwards what was kept from it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import type { RunnerName } from '../../core/fields.ts';
import type { Environment } from '../../files/environment.ts';
import { makeFolderIn } from '../../files/folders.ts';
import { digest } from '../../files/ids.ts';
import type { Launch, Outcome } from '../../process/sandbox/launch.ts';
import { isAtOrBelow, type Layout } from '../../process/sandbox/layout.ts';
import { freeNames, type Placeholders } from '../../process/sandbox/placeholders.ts';
import { IS_LINUX, type Prepared, Sandbox } from '../../process/sandbox/sandbox.ts';
import { readReport } from '../../process/sandbox/script.ts';
import { PROTECTED_NAMES, physical, type Scope } from '../policy/files.ts';
import type { TurnRequest } from '../runner.ts';
import { type Blocked, blockedHosts, blockedPaths } from './blocked.ts';
import { directRules, isOnTaskBranch, PrivateBranch } from './branch.ts';
import { LOCK_PREFIX, LOCKS, sandboxCaches } from './leftovers.ts';
import { watchLinks } from './links.ts';
import { inspectGit, type Repository } from './repository.ts';
import { type ToolSettings, toolSettings } from './tool-settings.ts';
import { commandVariables } from './variables.ts';
import { View } from './view.ts';

export type Request = Pick<TurnRequest, 'env' | 'ownVariables' | 'model' | 'folder' | 'mark' | 'identity'>;

export interface Aftermath {
  blocked: Blocked[];
  /** Why what it staged or committed was not kept. */
  notKept?: string;
}

export interface Confined extends Launch {
  /** Call once, however the command ended. There is no outcome if it was killed. */
  end(outcome?: Outcome): Promise<Aftermath>;
}

/** OpenCode does not start beside a settings file that it cannot read, and installs into any `.opencode` that it finds. */
const OPENCODE_SETTINGS = `// aweek's sandbox holds this name while a command runs.\n{ "$schema": "https://opencode.ai/config.json" }\n`;
const OPENCODE_LITTER = ['.gitignore', 'node_modules', 'package.json', 'package-lock.json', 'bun.lock'];

/** The environment of what runs outside on a command's behalf. It finds no program that a command could have written. */
export function outsideEnv({ env, folder }: Pick<Request, 'env' | 'folder'>, projectDir: string): Environment {
  const isWritable = (path: string): boolean =>
    [folder, projectDir].some((each) => isAtOrBelow(physical(each), physical(path)) || isAtOrBelow(each, path));
  const kept = (env.PATH ?? '').split(delimiter).filter((path) => path.startsWith('/') && !isWritable(path));
  return { ...env, PATH: kept.join(delimiter) };
}

function placeholdersFor({ folder, projectDir }: Scope, repository?: Repository): Placeholders {
  makeFolderIn(projectDir, LOCKS);
  return {
    folder: physical(folder),
    names: PROTECTED_NAMES.map((name) =>
      name.startsWith('opencode.json')
        ? { name, text: OPENCODE_SETTINGS }
        : { name, litter: name === '.opencode' ? OPENCODE_LITTER : [] },
    ),
    lockFile: join(projectDir, LOCKS, LOCK_PREFIX + digest(physical(folder))),
    git: repository && { excludeFile: join(repository.commonDir, 'info/exclude'), prefix: repository.prefix },
  };
}

interface Parts {
  scope: Scope;
  sandbox: Sandbox;
  tools: ToolSettings;
  layout(): Layout;
  branch?: PrivateBranch;
}

export class Enclosure {
  readonly #parts: Parts;
  #running = 0;
  /** Git's state is copied in and out for one command at a time. */
  #queue: Promise<unknown> = Promise.resolve();

  static async open(runner: RunnerName, request: Request, scope: Scope, folder: string): Promise<Enclosure> {
    const env = outsideEnv(request, scope.projectDir);
    const { repository, settings } = await inspectGit(scope.folder, env);
    // Work at one level must not poison a cache for work at another, nor one agent's for the next.
    const owner = `${request.identity?.slug ?? '.chat'}-${scope.access}`;
    const cache = join(sandboxCaches(scope.projectDir, env), owner);
    mkdirSync(cache, { recursive: true, mode: 0o700 });
    const tools = toolSettings(env, settings, { folder: join(folder, 'open/settings'), cache });
    tools.env = { ...commandVariables(runner, request), ...tools.env };
    const standIns = join(folder, 'stand-ins');
    const view = new View({ scope, env: request.env, repository, cache, certificates: tools.certificates, standIns });

    const writes = scope.access !== 'read';
    const isIsolated = writes && physical(scope.folder) !== physical(scope.projectDir);
    const worktree = isIsolated && repository && isOnTaskBranch(repository) ? repository : undefined;
    const branch = worktree && IS_LINUX ? new PrivateBranch(worktree, env, folder) : undefined;
    const placeholders = writes && IS_LINUX ? placeholdersFor(scope, repository) : undefined;
    // A linter inside must find nothing to object to.
    const blank = join(standIns, 'blank.json');
    writeFileSync(blank, '{}\n');
    const layout = (): Layout => {
      const files = placeholders ? freeNames(placeholders).filter(({ text }) => text) : [];
      return view.layout([
        ...(branch?.rules ?? (worktree ? directRules(worktree) : [])),
        ...files.map(
          ({ name }) => ({ path: join(physical(scope.folder), name), access: 'read', standIn: blank }) as const,
        ),
      ]);
    };
    const sandbox = await Sandbox.open({
      folder,
      env,
      mark: request.mark,
      hosts: scope.sandbox?.hosts ?? [],
      placeholders,
    });
    return new Enclosure({ scope, sandbox, tools, layout, branch });
  }

  private constructor(parts: Parts) {
    this.#parts = parts;
  }

  async confine(command: string, cwd: string): Promise<Confined> {
    const { scope, branch } = this.#parts;
    const restoreLinks = watchLinks(scope);
    const prepared = await this.#inTurn(async () => {
      if (this.#running === 0) branch?.refresh();
      const made = await this.#prepare(command, cwd);
      this.#running += 1;
      return made;
    });
    const end = async (outcome?: Outcome): Promise<Aftermath> => {
      const written = restoreLinks();
      const refused = await prepared.end(outcome === undefined);
      let notKept: string | undefined;
      await this.#inTurn(async () => {
        try {
          written.push(...((await branch?.keep((packing) => this.#prepare(packing, '/'))) ?? []));
        } catch (error) {
          notKept = messageOf(error);
        }
        this.#running -= 1;
      });
      const trace = {
        command,
        cwd,
        home: scope.home,
        output: outcome?.output ?? '',
        report: readReport(outcome?.report ?? ''),
      };
      const blocked = [
        ...blockedHosts(trace, refused, scope.sandbox?.hosts ?? []),
        ...written.map((target): Blocked => ({ action: 'write', target })),
        ...blockedPaths(trace, prepared.rules),
      ];
      return { blocked, notKept };
    };
    return { argv: prepared.argv, env: prepared.env, end };
  }

  close(): Promise<void> {
    return this.#inTurn(() => this.#parts.sandbox.close());
  }

  #prepare(command: string, cwd: string): Promise<Prepared> {
    const { sandbox, tools, layout } = this.#parts;
    return sandbox.prepare({ command, cwd, env: tools.env, setUp: tools.setUp }, layout());
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }
}
