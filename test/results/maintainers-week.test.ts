// A nightly dependency bump with the real npm, on the real CLIs, with the sandbox on.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findOnPath } from '../../src/process/path.ts';
import { type, wordsOf } from '../cli/typing.ts';
import { put, serve } from '../sandbox/furnish.ts';
import { REAL_HOSTS } from '../support/hosts.ts';
import { MONDAY, nightly, repositoryWithCoder } from './rig.ts';

async function registryIn(root: string) {
  const tarballs = new Map<string, Buffer>();
  const integrityOf = (version: string) =>
    `sha512-${createHash('sha512').update(tarballs.get(version)).digest('base64')}`;
  const server = await serve((path) => {
    if (path.endsWith('.tgz')) return tarballs.get(/tiny-(.*)\.tgz/.exec(path)[1]);
    const versions = [...tarballs.keys()].map((version) => {
      const dist = { integrity: integrityOf(version), tarball: `http://${server.address}/tiny/-/tiny-${version}.tgz` };
      return [version, { name: 'tiny', version, dist }];
    });
    return JSON.stringify({
      name: 'tiny',
      'dist-tags': { latest: versions.at(-1)[0] },
      versions: Object.fromEntries(versions),
    });
  });
  return {
    ...server,
    integrityOf,
    publish(version: string) {
      put(join(root, 'packed/package/package.json'), JSON.stringify({ name: 'tiny', version }));
      put(join(root, 'packed/package/index.js'), `module.exports = 'tiny ${version}';`);
      execFileSync('tar', ['czf', 'tiny.tgz', 'package'], { cwd: join(root, 'packed') });
      tarballs.set(version, readFileSync(join(root, 'packed/tiny.tgz')));
    },
  };
}

test.each(REAL_HOSTS)("a maintainer's week on %s", { timeout: 900_000 }, async (host) => {
  // The setup must be confined too: outside the sandbox it would write this file.
  const config = {
    sandbox: true,
    worktreeSetup: 'npm ci && { touch "$AWEEK_PROJECT_DIR/escaped" 2>/dev/null; true; }',
  };
  const files = {
    '.gitignore': 'node_modules\n',
    'CHANGES.md': 'Nothing yet\n',
    'check.js': "console.log(require('tiny'));\n",
  };
  const box = await repositoryWithCoder({ host, now: MONDAY, config, files, agent: { access: 'edit' } });
  const registry = await registryIn(box.root);
  registry.publish('1.0.0');
  put(join(box.home, '.npmrc'), 'audit=false\nfund=false\nupdate-notifier=false\nprefer-online=true\n');
  put(join(box.home, '.nvm/versions/node/v20.0.0/bin/.keep'), '');
  symlinkSync(findOnPath('npm', process.env), join(box.home, '.nvm/versions/node/v20.0.0/bin/npm'));
  box.env.PATH = `${join(box.home, '.nvm/versions/node/v20.0.0/bin')}:${box.env.PATH}`;
  const manifest = { name: 'app', dependencies: { tiny: '1.0.0' }, scripts: { test: 'node check.js' } };
  const packages = {
    '': manifest,
    'node_modules/tiny': { version: '1.0.0', integrity: registry.integrityOf('1.0.0') },
  };
  box.commit('package.json', JSON.stringify(manifest, null, 2));
  box.commit('package-lock.json', JSON.stringify({ name: 'app', lockfileVersion: 3, packages }, null, 2));
  // The sandbox hides the file that moves the clock, which only aweek itself needs.
  box.write(
    '.aweek/agents/coder/.env',
    `NODE_OPTIONS=\nnpm_config_offline=false\nnpm_config_registry=http://${registry.address}/\n`,
  );
  const remote = box.addRemote();
  await box.aweek.config.edit({ key: 'sandboxHosts', value: [registry.address], confirmed: true });
  const night = await nightly(box, { verify: 'npm test' });
  const bump = (version: string) => {
    registry.publish(version);
    box.does('npm test && npm install --save-exact tiny@latest');
    return night();
  };

  expect((await box.task(await bump('1.1.0'))).reason).toBeUndefined();
  const id = await bump('1.2.0');
  expect([box.model.requests.at(-1).results[0].text, await box.inbox(), box.branches().length]).toEqual([
    expect.stringContaining('tiny 1.1.0'),
    [`change ${id}`],
    1,
  ]);
  expect(await box.show(id)).toMatchObject({
    check: { passed: true, output: expect.stringContaining('tiny 1.2.0') },
    change: { files: [{ path: 'package-lock.json' }, { path: 'package.json' }], warnings: [] },
  });

  box.does('echo "Use tiny 1.2.0" > CHANGES.md && git add -A && git commit -qm "Note the bump"');
  await type(box, ['revise', id, 'Note it in CHANGES.md']);
  await box.tick();
  expect([box.model.requests.at(-1).prompts.length, await type(box, ['show', id, '--changes'])]).toEqual([
    2,
    expect.stringContaining('+Use tiny 1.2.0'),
  ]);

  box.commit('CHANGES.md', 'Faster search\n');
  const before = box.state();
  const conflict = await box.accept(id).catch((error) => error);
  expect([conflict.code, box.state()]).toEqual(['ECONFLICT', before]);
  box.does("sed -i -E '/^(<<<<<<<|=======|>>>>>>>)/d' CHANGES.md");
  await type(box, wordsOf(/`aweek (.*)`/.exec(conflict.hint)[1]));
  await box.tick();

  box.commit('README.md', 'The base moves again.\n');
  box.write('check.js', 'work in progress');
  await box.show(id);
  expect(await type(box, ['accept', id, '--yes'])).toMatch(/Merged into main.*check passed\sagain/s);
  expect([box.read('CHANGES.md'), box.read('check.js'), box.branches()]).toEqual([
    'Use tiny 1.2.0\nFaster search\n',
    'work in progress',
    [],
  ]);

  await box.aweek.manage.configure({ agent: 'coder', autoPullRequest: true, confirmed: true });
  const next = await bump('1.3.0');
  expect([remote.pullRequests().length, await box.inbox()]).toEqual([1, []]);
  expect(remote.git('show', `aweek/coder/${next}:package.json`)).toContain('"tiny": "1.3.0"');
  expect([
    existsSync(box.path('escaped')),
    box.git('status', '--porcelain'),
    (await box.aweek.runs.worktrees()).worktrees,
  ]).toEqual([false, 'M check.js', []]);
});
