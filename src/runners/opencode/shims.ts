// A private folder for one run, which holds what OpenCode is given as files, and a ripgrep that keeps secrets out.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { shellQuote } from '../../core/text/text.ts';
import { cacheHome } from '../../files/home.ts';
import { findOnPath } from '../../process/path.ts';
import { isWithin, physical, SECRET_GLOBS } from '../policy/files.ts';
import { type Attempt, type Refusal, refusal } from '../policy/judge.ts';
import type { TurnRequest } from '../runner.ts';

export class Shims {
  readonly folder = mkdtempSync(join(tmpdir(), 'aweek-run-'));
  /** The PATH to give OpenCode. */
  readonly path: string | undefined;
  readonly #request: TurnRequest;
  /** False until OpenCode has a ripgrep, which it fetches at its first search. */
  readonly #searchesAreFiltered: boolean = false;

  constructor(request: TurnRequest) {
    const { bounds, env } = request;
    this.#request = request;
    this.path = env.PATH;
    const ripgrep = findOnPath('rg', env) ?? findOnPath('rg', { PATH: join(cacheHome(env), 'opencode/bin') });
    if (bounds === 'bypass' || !ripgrep) return;
    this.#searchesAreFiltered = true;
    this.keep('path/rg', filteredRipgrep(ripgrep));
    this.path = [join(this.folder, 'path'), env.PATH].join(delimiter);
  }

  /** Keeps text out of the environment, whose size is limited, and gives the file's path. */
  keep(name: string, text: string): string {
    const path = join(this.folder, name);
    mkdirSync(join(path, '..'), { recursive: true });
    writeFileSync(path, text, { mode: 0o700 });
    return path;
  }

  refuseUnfilteredSearch(tool: string, search: Attempt): Refusal | undefined {
    const { bounds, folder } = this.#request;
    if (this.#searchesAreFiltered || tool !== 'grep' || bounds === 'bypass') return undefined;
    const data = physical(join(bounds.projectDir, '.aweek'));
    const target = resolve(folder, search.target);
    // Given a file, OpenCode searches the folder that holds it.
    const root = physical(existsSync(`${target}/.`) ? target : join(target, '..'));
    if (!isWithin(root, data) && !isWithin(data, root)) return undefined;
    return refusal(tool, search, 'Until ripgrep is installed, search a folder that does not hold .aweek/.');
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** OpenCode's grep reads hidden files, whatever may be read. A later glob beats an earlier one, so these go last. */
function filteredRipgrep(ripgrep: string): string {
  const excluding = (globs: string[]): string => globs.map((glob) => `--glob=!${glob}`).join(' ');
  return `#!/bin/sh
set -f
globs='${excluding(SECRET_GLOBS.map((glob) => `**/${glob}`))}'
case "$(pwd -P)/" in */.aweek/*) globs='${excluding(['.env', '/channels', '/backup-*'])}' ;; esac
for word; do
  shift
  if [ "$word" = -- ]; then set -- "$@" $globs; globs=; fi
  set -- "$@" "$word"
done
exec ${shellQuote(ripgrep)} "$@" $globs
`;
}
