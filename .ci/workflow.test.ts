// The GitHub Actions workflow cannot run here, so it is read by actionlint, which comes from conda-forge.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { packageRoot } from '../src/process/installation.ts';

const FOLDER = join(packageRoot, '.github/workflows');
const PREFIX = join(tmpdir(), 'aweek-ci-actionlint');
const ACTIONLINT = join(PREFIX, 'bin/actionlint');
const workflows = readdirSync(FOLDER).map((name) => readFileSync(join(FOLDER, name), 'utf8'));

beforeAll(() => {
  if (existsSync(ACTIONLINT)) return;
  const from = ['--override-channels', '--channel', 'conda-forge'];
  execFileSync('micromamba', ['create', '--yes', '--quiet', '--prefix', PREFIX, ...from, 'actionlint']);
});

function lint(workflow: string) {
  const options = { input: workflow, env: { PATH: '/usr/bin:/bin' }, encoding: 'utf8' } as const;
  const { status, stdout, stderr } = spawnSync(ACTIONLINT, ['-no-color', '-oneline', '-'], options);
  return { status, output: stdout + stderr };
}

test('actionlint finds no fault in the workflow, and does find one that is put there', () => {
  expect(workflows.map(lint)).toEqual([{ status: 0, output: '' }]);
  expect(lint(workflows[0].replace('matrix.node', 'matrix.nod'))).toEqual({
    status: 1,
    output: expect.stringContaining('property "nod" is not defined'),
  });
});

test('the scripts and files that the workflow names exist', () => {
  const text = workflows.join('\n');
  const { scripts } = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8'));
  const named = [...text.matchAll(/npm run ([\w:]+)/g)].map(([, name]) => name);
  const files = text.match(/(?<= )(scripts|\.ci)\/[\w.-]+\w/g) ?? [];
  expect([named.length, files.length]).not.toContain(0);
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(named));
  expect(files.filter((file) => !existsSync(join(packageRoot, file)))).toEqual([]);
});
