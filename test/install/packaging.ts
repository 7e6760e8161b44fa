// A git repository of the working tree, and the means to install from it without touching the checkout.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { packageRoot } from '../../src/process/installation.ts';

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

/** Serves a repository on loopback, since Claude Code takes no `file://` URL for a marketplace. */
export async function serveRepository(folder: string): Promise<{ url: string; close(): void }> {
  const server = createServer((request, response) => {
    const listing = request.method === 'GET';
    response.setHeader('content-type', `application/x-git-upload-pack-${listing ? 'advertisement' : 'result'}`);
    if (listing) response.write('001e# service=git-upload-pack\n0000');
    const git = spawn('git', ['upload-pack', '--stateless-rpc', ...(listing ? ['--advertise-refs'] : []), folder]);
    if (!listing) request.pipe(git.stdin);
    git.stdout.pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/aweek.git`, close: () => server.close() };
}

/** Adds npm to an environment. It keeps its registry, the certificates that it trusts and its cache. */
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
    npm_config_cafile: ask('npm config get cafile'),
    NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? '',
    npm_config_fetch_retries: '1',
    npm_config_offline: 'false',
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };
}
