// The folders outside the system's that hold programs, and what those programs need beside them.
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Environment } from '../../files/environment.ts';
import { homeOf } from '../../files/home.ts';
import { walk } from '../../files/walk.ts';
import { physical } from '../policy/files.ts';

/** Version managers, below the home folder. None keeps a login in the folder named. */
const MANAGERS = [
  ...['.nvm', '.volta', '.fnm', '.local/share/fnm', '.nodenv', '.bun/bin', '.deno/bin', '.pyenv', '.rbenv', '.rvm'],
  ...['.rustup', '.cargo/bin', '.cargo/env', '.asdf', '.tool-versions', '.local/share/mise', '.sdkman', '.ghcup'],
  ...['.local/share/uv/python', '.local/share/uv/tools', '.local/share/pipx/venvs', '.local/pipx/venvs'],
];
const ROOT_VARIABLE =
  /^((JAVA|RUSTUP|VOLTA|ANDROID)_HOME|(NVM|FNM|SDKMAN|ASDF|ASDF_DATA|MISE_DATA)_DIR|(PYENV|RBENV|DOTNET)_ROOT|GOROOT|VIRTUAL_ENV|CONDA_PREFIX|PLAYWRIGHT_BROWSERS_PATH)$/;
/** What lies beside a `bin`. The rest is left out, since the folder above may be `~/.cargo`, `~/.local` or `~`. */
const BESIDE_BIN = ['lib', 'lib64', 'libexec', 'include', 'pyvenv.cfg'];

function withItsLibraries(programs: string): string[] {
  return [programs, ...(basename(programs) === 'bin' ? BESIDE_BIN.map((name) => join(dirname(programs), name)) : [])];
}

function homeOfProgram(program: string): string[] {
  const packages = /^.*?\/node_modules(?=\/)/.exec(program)?.[0];
  if (packages) return [packages];
  return basename(dirname(program)) === 'bin' ? withItsLibraries(dirname(program)) : [program];
}

/** `isOwners` is false for a folder that is open already, or in which an agent could have put a link. */
export function toolchains(env: Environment, isOwners: (path: string) => boolean): string[] {
  const usable = (path: string): boolean => isAbsolute(path) && isOwners(path);
  const onPath = [...(env.PATH ?? '').split(delimiter), dirname(process.execPath)].filter(usable);
  const linkedTo = onPath.flatMap((folder) =>
    walk(physical(folder), '', { skip: (name, path) => name !== path })
      .entries.filter(({ stats }) => stats.isSymbolicLink())
      .map(({ path }) => physical(join(folder, path)))
      .flatMap(homeOfProgram),
  );
  const roots = Object.keys(env).flatMap((name) => (ROOT_VARIABLE.test(name) && env[name]) || []);
  const managers = MANAGERS.map((path) => join(homeOf(env), path));
  return [...new Set([...onPath.flatMap(withItsLibraries), ...linkedTo, ...roots, ...managers])].filter(usable);
}
