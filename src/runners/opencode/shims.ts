// A private folder for one run, with two small scripts that close gaps in OpenCode's permission checks.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { shellQuote } from '../../core/text.ts';
import { homeOf } from '../../store/home.ts';
import { SECRET_GLOBS } from '../bounds/files.ts';
import { findOnPath } from '../path.ts';
import type { RunRequest } from '../runner.ts';

/** What the shell says when it is given a command that aweek was never asked about. */
export const NOT_GRANTED = 'aweek refused this call. Only commands that the owner has allowed can run.';

export class Shims {
  readonly folder = mkdtempSync(join(tmpdir(), 'aweek-run-'));
  /** The PATH to give OpenCode. */
  readonly path: string | undefined;
  /** The shell to give OpenCode, at the levels where commands need a grant. */
  readonly shell?: string;
  /** False until OpenCode has a ripgrep, which it fetches at its first search. */
  readonly searchesAreFiltered: boolean = true;

  constructor(request: RunRequest) {
    const { bounds, env } = request;
    this.path = env.PATH;
    if (bounds === 'bypass') return;
    const fetched = join(env.XDG_CACHE_HOME || join(homeOf(env), '.cache'), 'opencode/bin');
    const ripgrep = findOnPath('rg', env) ?? findOnPath('rg', { PATH: fetched });
    this.searchesAreFiltered = ripgrep !== undefined;
    if (ripgrep) {
      this.#write('path/rg', filteredRipgrep(ripgrep));
      this.path = [join(this.folder, 'path'), env.PATH].join(delimiter);
    }
    if (bounds.access === 'shell') return;
    const shell = findOnPath('bash', env) ?? '/bin/sh';
    this.shell = this.#write(`shell/${basename(shell)}`, grantedShell(shell, join(this.folder, 'granted')));
  }

  /** Keeps text out of the environment, whose size is limited, and gives the file's path. */
  keep(name: string, text: string): string {
    return this.#write(name, text);
  }

  grant(questionId: string, command: string): void {
    if (this.shell) this.#write(`granted/${basename(questionId)}`, `${command}.`);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  #write(name: string, text: string): string {
    const path = join(this.folder, name);
    mkdirSync(join(path, '..'), { recursive: true });
    writeFileSync(path, text, { mode: 0o700 });
    return path;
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

/** OpenCode does not ask about a line in which it finds no program to run, such as `> file`. */
function grantedShell(shell: string, grants: string): string {
  return `#!/bin/sh
for command; do :; done
for grant in ${shellQuote(grants)}/*; do
  [ -f "$grant" ] && [ "$(cat "$grant")" = "$command." ] && exec ${shellQuote(shell)} "$@"
done
echo ${shellQuote(NOT_GRANTED)}
exit 126
`;
}
