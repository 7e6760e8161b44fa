// The generator asks the bundler for its modules. These tests read what the bundler wrote.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../src/process/installation.ts';

const NOTICES = 'dist/THIRD-PARTY-NOTICES.txt';

function textsIn(folder: string, suffix: string): string[] {
  const files = fs.readdirSync(folder).filter((file) => file.endsWith(suffix));
  return files.map((file) => fs.readFileSync(join(folder, file), 'utf8'));
}

function expectNotices(paths: string[], known: string[]): void {
  const folders = new Set(
    paths.flatMap((path) => /node_modules\/(.*node_modules\/)?(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  expect([...folders]).toEqual(expect.arrayContaining(known.map((name) => `node_modules/${name}`)));
  const sections = fs.readFileSync(join(packageRoot, NOTICES), 'utf8').split(/^={80}\n/m);
  const missing = [...folders].filter((folder) => {
    const read = (file: string) => fs.readFileSync(join(packageRoot, folder, file), 'utf8').trim();
    const { name, version } = JSON.parse(read('package.json'));
    const section = sections.find((each) => each.startsWith(`## ${name} ${version} `));
    const licences = fs.readdirSync(join(packageRoot, folder)).filter((file) => /licen[cs]e/i.test(file));
    return !section || !licences.every((file) => section.includes(read(file)));
  });
  expect(missing).toEqual([]);
}

test("every package named in the programs' path comments has its licence in the notices", () => {
  const comments = textsIn(join(packageRoot, 'dist/chunks'), '.cjs').flatMap(
    (code) => code.match(/^\/\/ \S*node_modules\/.*/gm) ?? [],
  );
  expectNotices(comments, ['commander', 'ajv', 'croner', '@slack/web-api']);
});

test("so has every package in the dashboard's source maps and stylesheet banners", () => {
  const outDir = fs.mkdtempSync(join(tmpdir(), 'aweek-maps-'));
  onTestFinished(() => fs.rmSync(outDir, { recursive: true, force: true }));
  const vite = ['node_modules/vite/bin/vite.js', 'build', '--sourcemap=hidden', '--outDir', outDir];
  execFileSync(process.execPath, vite, { cwd: packageRoot, env: { ...process.env, NODE_ENV: 'production' } });
  // Names hold a hash, so these maps are of the very code that ships.
  const shipped = fs.readdirSync(join(packageRoot, 'dist/spa/assets'));
  expect(fs.readdirSync(join(outDir, 'assets'))).toEqual(expect.arrayContaining(shipped));
  const sources = textsIn(join(outDir, 'assets'), '.js.map').flatMap((map) => JSON.parse(map).sources);
  const banners = textsIn(join(packageRoot, 'dist/spa/assets'), '.css').flatMap((css) => [
    ...css.matchAll(/\/\*! (\S+) v/g),
  ]);
  expectNotices(
    [...sources, ...banners.map(([, name]) => `node_modules/${name}`)],
    ['react', 'lucide-react', 'tailwindcss'],
  );
});

test('the package holds the notices, and no compile cache', () => {
  const cached = join(packageRoot, 'dist/compile-cache/left-by-test');
  fs.mkdirSync(join(cached, '..'), { recursive: true });
  fs.writeFileSync(cached, '');
  onTestFinished(() => fs.rmSync(cached));
  const listing = execFileSync('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], { cwd: packageRoot });
  const paths: string[] = JSON.parse(String(listing))[0].files.map(({ path }) => path);
  expect(paths).toContain(NOTICES);
  expect(paths.filter((path) => path.includes('compile-cache'))).toEqual([]);
});
