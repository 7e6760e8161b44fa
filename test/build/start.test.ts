import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import nodeModule from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../src/process/installation.ts';

function copyOfBuild() {
  const root = fs.mkdtempSync(join(tmpdir(), 'aweek-start-'));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  for (const part of ['package.json', 'dist/bin', 'dist/chunks'])
    fs.cpSync(join(packageRoot, part), join(root, part), { recursive: true });
  const help = () => String(execFileSync(process.execPath, [join(root, 'dist/bin/aweek.js'), '--help'], { env: {} }));
  return { cache: join(root, 'dist/compile-cache'), help };
}

test('with an empty environment aweek starts, and keeps compiled code beside itself if Node can', () => {
  const { cache, help } = copyOfBuild();
  expect(help()).toContain('Usage: aweek');
  expect(fs.existsSync(cache)).toBe('enableCompileCache' in nodeModule);
});

test('it starts where the cache cannot be written', () => {
  const { cache, help } = copyOfBuild();
  // Permissions would not stop root.
  fs.writeFileSync(cache, '');
  expect(help()).toContain('Usage: aweek');
});
