// A scratch machine with awkward paths, whose aweek package only writes down how it was started.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { packageRoot } from '../../src/process/installation.ts';
import type { Host } from '../../src/service/install.ts';
import { standInSchedulers } from './schedulers.ts';

export const AWKWARD = `50% R&D "it's" $HOME \`id\` <a> %h é日本`;

const RECORDER = `import { appendFileSync, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
createRequire(import.meta.url)('fs-native-extensions');
const note = (file, facts) => appendFileSync(file, JSON.stringify(facts) + '\\n');
note('starts', { args: process.argv.slice(2), env: process.env, node: process.argv0, pid: process.pid });
while (existsSync('hold')) await sleep(20);
note('ends', (await import('../chunks/late.js')).default);
`;

export function writePackage(folder: string, version: string): string {
  for (const part of ['dist/bin', 'dist/chunks', 'skills/hire']) fs.mkdirSync(join(folder, part), { recursive: true });
  fs.writeFileSync(join(folder, 'package.json'), JSON.stringify({ type: 'module', version }));
  fs.writeFileSync(join(folder, 'dist/bin/aweek.js'), RECORDER);
  fs.writeFileSync(join(folder, 'dist/chunks/late.js'), `export default '${version}';`);
  fs.writeFileSync(
    join(folder, 'skills/hire/SKILL.md'),
    `---\nname: hire\ndescription: v${version}\n---\nNext, /aweek:plan.\n`,
  );
  fs.symlinkSync(join(packageRoot, 'node_modules'), join(folder, 'node_modules'));
  return folder;
}

export function scratchMachine(platform: NodeJS.Platform = 'linux') {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'aweek-service-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const home = join(root, `home ${AWKWARD}`);
  const addProject = (name: string) => {
    fs.mkdirSync(join(home, name, '.aweek'), { recursive: true });
    return join(home, name);
  };
  const project = addProject(`project\\ ${AWKWARD}`);
  const tools = standInSchedulers(join(root, 'tools'));
  const env = { HOME: home, PATH: `${tools.bin}:/usr/bin:/bin`, NOTION_TOKEN: 'sk-secret' };
  const host: Host = { env, platform, node: process.execPath, packageRoot: writePackage(join(root, 'v1'), '1.0.0') };

  /** Waits for the package to have noted `count` starts or ends. */
  const noted = (file: 'starts' | 'ends', count: number) =>
    vi.waitFor(
      () => {
        const lines = fs.readFileSync(join(project, file), 'utf8').trim().split('\n');
        if (lines.length < count) throw new Error(`only ${lines.length} ${file}`);
        return lines.map((line) => JSON.parse(line));
      },
      { timeout: 30_000 },
    );
  return { root, home, project, addProject, tools, env, host, noted };
}
