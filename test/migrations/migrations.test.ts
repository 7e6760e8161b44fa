import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { build } from 'vite';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { FORMAT_VERSION } from '../../src/core/config.ts';
import { storedFormat } from '../../src/store/config.ts';
import { lockSync } from '../../src/store/locks.ts';
import { MIGRATIONS, migrate } from '../../src/store/migrations.ts';
import { Project } from '../../src/store/project.ts';
import { eventually, type Sandbox, sandbox } from '../support/sandbox.ts';
import { STEPS } from './made-up-steps.ts';

const FAULTS = `--require ${JSON.stringify(join(import.meta.dirname, '../support/write-faults.cjs'))}`;
const MIGRATED = 'Steps: first second';
const PROGRAM = 'open-project.mjs';
let built: string;

// The program starts dozens of times, and compiling it each time would take minutes.
beforeAll(async () => {
  built = mkdtempSync(join(tmpdir(), 'aweek-'));
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: ['@sinclair/typebox'] },
    build: {
      ssr: join(import.meta.dirname, 'open-project.ts'),
      outDir: built,
      rolldownOptions: { output: { entryFileNames: PROGRAM, chunkFileNames: '[hash].mjs' } },
    },
  });
  symlinkSync(join(import.meta.dirname, '../../node_modules'), join(built, 'node_modules'));
  return () => rmSync(built, { recursive: true });
});

/** A project in format -1. */
async function oldProject() {
  const box = await sandbox();
  await box.hire('writer');
  const { timeZone, ...config } = JSON.parse(box.read('.aweek/config.json'));
  box.write('.aweek/config.json', JSON.stringify({ ...config, formatVersion: -1, zone: timeZone }));
  box.write('.aweek/steps.txt', 'Steps:');
  box.write('.aweek/agents/writer/.env', 'KEY=secret');
  mkdirSync(box.path('.aweek/staff'));
  renameSync(box.path('.aweek/agents/writer.json'), box.path('.aweek/staff/writer.json'));
  return box;
}

const backupsOf = (box: Sandbox) => readdirSync(box.path('.aweek')).filter((name) => name.startsWith('backup-'));

/** By the paths that the files had in the project. */
function contentsOf(box: Sandbox, backup: string) {
  const files = Object.entries(box.snapshot(`.aweek/${backup}`));
  return Object.fromEntries(files.map(([path, hash]) => [path.replace(`/${backup}`, ''), hash]));
}

const withoutBackups = (box: Sandbox) =>
  Object.fromEntries(Object.entries(box.snapshot('.aweek')).filter(([path]) => !/\/(backup-|\.staging)/.test(path)));

function startOpening(box: Sandbox, env = {}) {
  const child = spawn(process.execPath, [join(built, PROGRAM)], { cwd: box.dir, env: { ...box.env, ...env } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return ended.then(([stdout, stderr]) => ({ stdout, stderr }));
}

test('every older format has its step', () => {
  const older = Array.from({ length: FORMAT_VERSION - 1 }, (_, index) => index + 1);
  expect(MIGRATIONS.map(({ from }) => from)).toEqual(older);
});

test('opening an old project backs it up and takes each step in order, once', async () => {
  const box = await oldProject();
  const before = box.snapshot('.aweek');
  expect(await startOpening(box)).toEqual({ stdout: MIGRATED, stderr: '' });
  expect(await box.aweek.summary.team()).toMatchObject({
    timeZone: 'Europe/Berlin',
    agents: [{ slug: 'writer' }],
    issues: [],
  });
  expect(backupsOf(box)).toEqual(['backup-format--1']);
  expect(contentsOf(box, 'backup-format--1')).toEqual(before);
  expect(statSync(box.path('.aweek/backup-format--1')).mode & 0o777).toBe(0o700);
});

test.each([
  ['current', `{"formatVersion":${FORMAT_VERSION}}`],
  ['newer', '{"formatVersion":99}'],
  ['from aweek 0.2', '{}'],
  ['damaged', '{"formatVersion":0'],
])('a project that is %s is not written to, or even locked', async (_, config) => {
  const box = await sandbox({ setUp: false });
  box.write('.aweek/config.json', config);
  migrate(box.dir, STEPS);
  expect(readdirSync(box.path('.aweek'))).toEqual(['config.json']);
  expect(box.read('.aweek/config.json')).toBe(config);
});

test('a backup leaves out deliverables, pipes and other backups, and replaces none', async () => {
  const box = await oldProject();
  const before = box.snapshot('.aweek');
  box.write('.aweek/agents/writer/artifacts/task-1/report.md', 'Large');
  box.write('.aweek/backup-0.2/config.json', '{}');
  box.write('.aweek/backup-format--1/config.json', 'earlier');
  execFileSync('mkfifo', [box.path('.aweek/agents/writer/pipe')]);
  migrate(box.dir, STEPS);
  expect(contentsOf(box, 'backup-format--1-2')).toEqual(before);
  expect(box.read('.aweek/backup-format--1/config.json')).toBe('earlier');
  expect(box.read('.aweek/agents/writer/artifacts/task-1/report.md')).toBe('Large');
});

test('a step that fails says why, and leaves no trace', async () => {
  const box = await oldProject();
  box.write('.aweek/config.json', '{"formatVersion":-1}');
  const before = box.snapshot();
  expect(() => migrate(box.dir, STEPS)).toThrow(/could not be migrated to format \d+\. .*config\.json.*zone/);
  expect(box.snapshot()).toEqual(before);
});

test.each(['kill', 'full-disk'])(
  'a %s at every write leaves a whole format, and the next start goes on',
  async (fault) => {
    const box = await oldProject();
    const [original, witness] = [join(box.root, 'original'), join(box.root, 'fault-struck')];
    cpSync(box.path('.aweek'), original, { recursive: true });
    const before = box.snapshot('.aweek');
    migrate(box.dir, STEPS);
    const after = withoutBackups(box);

    const formatsLeft = new Set();
    for (let nth = 1, struck = true; struck; nth++) {
      for (const path of [box.path('.aweek'), witness]) rmSync(path, { recursive: true, force: true });
      cpSync(original, box.path('.aweek'), { recursive: true });
      const TEST_WRITE_FAULT = JSON.stringify({ program: PROGRAM, nth, fault, witness });
      const { stdout, stderr } = await startOpening(box, { NODE_OPTIONS: FAULTS, TEST_WRITE_FAULT });
      struck = existsSync(witness);
      expect(stdout).toBe(struck ? '' : MIGRATED);

      const left = new Project(box.dir);
      const format = storedFormat(left);
      formatsLeft.add(format);
      expect([left.readText('steps.txt'), left.list('staff', '.json'), left.list('agents', '.json')]).toEqual(
        { '-1': ['Steps:', ['writer'], []], 0: ['Steps: first', ['writer'], []], 1: [MIGRATED, [], ['writer']] }[
          format
        ],
      );
      if (struck && fault === 'full-disk') {
        expect(stderr).toContain('The disk is full');
        expect(backupsOf(box)).toEqual(format === -1 ? [] : ['backup-format--1']);
      }

      migrate(box.dir, STEPS);
      // Any write finishes a commit that readers already see whole.
      new Project(box.dir).transact(() => {});
      expect(withoutBackups(box)).toEqual(after);
      expect(contentsOf(box, 'backup-format--1')).toEqual(before);
      expect(backupsOf(box).filter((name) => name.endsWith('.new'))).toEqual([]);
    }
    expect([...formatsLeft]).toEqual([-1, 0, 1]);
  },
);

test('processes that have all seen the old format take each step once between them', async () => {
  const box = await oldProject();
  const before = box.snapshot('.aweek');
  const lock = lockSync(new Project(box.dir).lockFile('write'));
  onTestFinished(() => lock.release());
  const signs = ['a', 'b', 'c'].map((name) => join(box.root, name));
  const racers = signs.map((TEST_AT_LOCK) => startOpening(box, { TEST_AT_LOCK }));
  await eventually(() => signs.every(existsSync));
  lock.release();
  expect(await Promise.all(racers)).toEqual(signs.map(() => ({ stdout: MIGRATED, stderr: '' })));
  expect(box.read('.aweek/steps.txt')).toBe(MIGRATED);
  expect(backupsOf(box).filter((name) => name.startsWith('backup-format--1'))).toHaveLength(1);
  expect(contentsOf(box, 'backup-format--1')).toEqual(before);
});
