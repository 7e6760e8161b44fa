// A git repository of the working tree, and the means to install from it without touching the checkout.
import { execFile, execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { packageRoot } from '../../src/store/installation.ts';

export async function run(command: string, args: string[], cwd: string, env: NodeJS.ProcessEnv): Promise<string> {
  const running = promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 });
  running.child.stdin?.end();
  return (await running).stdout;
}

export function snapshotRepository(folder: string): string {
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: packageRoot,
  });
  const files = String(listed).split('\0');
  for (const file of files.filter((name) => name && fs.existsSync(join(packageRoot, name)))) {
    fs.cpSync(join(packageRoot, file), join(folder, file));
  }
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, env: { PATH: process.env.PATH } });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '--all');
  git(...author, 'commit', '--quiet', '--message=Snapshot');
  return folder;
}

/** Adds npm to an environment. It keeps its own registry and its cache, which `npm ci` has already filled. */
export function withNpm(env: Record<string, string>, folder: string): Record<string, string> {
  const ask = (command: string) => execFileSync('sh', ['-c', command], { encoding: 'utf8' }).trim();
  const npm = join(folder, 'npm-bin/npm');
  fs.mkdirSync(dirname(npm), { recursive: true });
  fs.symlinkSync(ask('command -v npm'), npm);
  return {
    ...env,
    PATH: `${dirname(npm)}:${env.PATH}`,
    npm_config_registry: ask('npm config get registry'),
    npm_config_cache: ask('npm config get cache'),
    npm_config_offline: 'false',
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };
}
