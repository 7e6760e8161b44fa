// An owner's home folder, repository and servers, for commands to work with and to try to get at.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { findOnPath } from '../../src/process/path.ts';

/** It is in everything that no command may read. */
export const SECRET = 'hush-4f9Kq2Zx81';

export function put(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode: 0o755 });
}

/** On loopback, or on the socket named. `visits` holds the path of each request, and its login. */
export async function serve(answer: (path: string) => string | Buffer, socket?: string) {
  const visits: string[] = [];
  const server = createServer(({ url = '', headers }, response) => {
    visits.push(`${url} ${headers.authorization ?? ''}`.trim());
    response.end(answer(url));
  });
  await once(socket ? server.listen(socket) : server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, visits };
}

async function serveRegistry(root: string) {
  put(join(root, 'packed/package/package.json'), '{ "name": "tiny", "version": "1.0.0" }');
  put(join(root, 'packed/package/index.js'), 'module.exports = "tiny works";');
  execFileSync('tar', ['czf', 'tiny.tgz', 'package'], { cwd: join(root, 'packed') });
  const tarball = readFileSync(join(root, 'packed/tiny.tgz'));
  const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
  const registry: Awaited<ReturnType<typeof serve>> = await serve((path) => {
    const dist = { integrity, tarball: `http://${registry.address}/tiny.tgz` };
    const listing = { name: 'tiny', versions: { '1.0.0': { name: 'tiny', version: '1.0.0', dist } } };
    return path === '/tiny' ? JSON.stringify(listing) : path.endsWith('.tgz') ? tarball : 'registry answers';
  });
  return { ...registry, integrity };
}

/** Laid out as nvm, pyenv and rustup lay themselves out: a launcher on the PATH, and the program elsewhere. */
function installToolchains(home: string): string[] {
  const nvm = join(home, '.nvm/versions/node/v20.0.0');
  put(join(nvm, 'lib/node_modules/tool/cli.js'), '#!/usr/bin/env node\nconsole.log("from nvm")');
  mkdirSync(join(nvm, 'bin'));
  symlinkSync('../lib/node_modules/tool/cli.js', join(nvm, 'bin/nvm-tool'));
  symlinkSync(findOnPath('npm', process.env) ?? '', join(nvm, 'bin/npm'));
  put(join(home, '.pyenv/shims/pyenv-tool'), '#!/bin/sh\nexec ~/.pyenv/versions/3/bin/tool');
  put(join(home, '.pyenv/versions/3/bin/tool'), '#!/bin/sh\necho from pyenv');
  put(join(home, '.cargo/bin/cargo'), '#!/bin/sh\nexec ~/.rustup/toolchains/stable/bin/cargo');
  const cargo = 'mkdir -p "$CARGO_HOME/registry" && grep -h index "$CARGO_HOME/config.toml" && echo from rustup';
  put(join(home, '.rustup/toolchains/stable/bin/cargo'), `#!/bin/sh\n${cargo}`);
  return [join(nvm, 'bin'), join(home, '.pyenv/shims'), join(home, '.cargo/bin')];
}

export type Furnished = Awaited<ReturnType<typeof furnish>>;

/** `dir` is the project, and `env` gains the toolchains and some of the owner's secrets. */
export async function furnish({ root, dir, env }: { root: string; dir: string; env: Record<string, string> }) {
  const home = env.HOME;
  const registry = await serveRegistry(root);
  const [closed, agent, inProject] = await Promise.all([
    serve(() => SECRET),
    serve(() => SECRET, join(root, 'agent.sock')),
    serve(() => SECRET, join(dir, 'db.sock')),
  ]);
  const ownFiles = {
    '.ssh/id_ed25519': SECRET,
    '.claude/.credentials.json': JSON.stringify({ note: SECRET }),
    '.local/share/aweek/projects/some/snapshot': SECRET,
    '.cargo/credentials.toml': `token = "${SECRET}"`,
    '.cargo/config.toml': `[registries.own]\nindex = "sparse+https://me:${SECRET}@index.test/"\ntoken = "${SECRET}"`,
    '.pypirc': `password = ${SECRET}`,
    '.npmrc': `registry=http://${registry.address}/\n//${registry.address}/:_authToken=${SECRET}\naudit=false\n`,
    '.gitconfig': `[user]\nname = The Owner\nemail = owner@example.test\n[credential]\nhelper = !echo password=${SECRET}\n`,
    '.npm/kept': 'as it was',
    'notes/diary.md': SECRET,
  };
  for (const [path, content] of Object.entries(ownFiles)) put(join(home, path), content);
  put(join(root, 'sibling/README.md'), 'the sibling says hello');
  put(join(root, 'sibling/.aweek/agents/theirs/.env'), `TOKEN=${SECRET}`);
  put(join(root, 'stranger/README.md'), SECRET);

  const manifest = { name: 'app', dependencies: { tiny: '1.0.0' }, scripts: { test: 'node -p "require(\'tiny\')"' } };
  const packages = { '': manifest, 'node_modules/tiny': { version: '1.0.0', integrity: registry.integrity } };
  const projectFiles = {
    'package.json': JSON.stringify(manifest),
    'package-lock.json': JSON.stringify({ name: 'app', lockfileVersion: 3, packages }),
    '.gitignore': 'node_modules\n.venv\n',
    'web/.claude/settings.json': '{}',
    'own-server.cjs': `const server = require('http').createServer((_, reply) => reply.end('own server answers'));
      server.listen(0, '127.0.0.1', async () => {
        console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text());
        require('net').createServer().listen(require('os').tmpdir() + '/ipc-' + process.hrtime.bigint(), () => process.exit());
      });`,
  };
  for (const [path, content] of Object.entries(projectFiles)) put(join(dir, path), content);
  const git = (...args: string[]): string =>
    execFileSync('git', ['-c', 'safe.directory=*', ...args], { cwd: dir, env, encoding: 'utf8' }).trimEnd();
  git('init', '-q', '-b', 'main');
  git('add', '-A');
  git('commit', '-qm', 'First');
  git('branch', 'other');
  git('remote', 'add', 'origin', `http://me:${SECRET}@${closed.address}/app.git`);
  put(join(dir, '.claude/settings.local.json'), JSON.stringify({ env: { GATEWAY_TOKEN: SECRET } }));
  writeFileSync(join(dir, '.git/info/exclude'), '.claude/settings.local.json\n');

  env.PATH = [...installToolchains(home), env.PATH].join(':');
  Object.assign(env, { GITHUB_TOKEN: SECRET, SSH_AUTH_SOCK: join(root, 'agent.sock'), EDITOR: 'owners-editor' });
  const hasPip = spawnSync('python3', ['-c', 'import ensurepip'], { env }).status === 0;
  const trespasses = () => [...closed.visits, ...agent.visits, ...inProject.visits];
  return { root, dir, home, git, registry, closed, trespasses, hasPip };
}
