import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Agent } from '../../src/core/agent.ts';
import { ConfigFile } from '../../src/core/config.ts';
import { newTask, WeekFile } from '../../src/core/task/task.ts';
import { AJV_OPTIONS } from '../../src/core/validate.ts';
import { packageRoot } from '../../src/process/installation.ts';
import { listOperations } from '../../src/skills/registry.ts';
import { sandbox } from '../support/sandbox.ts';

const CHUNKS = join(packageRoot, 'dist/chunks');
const built = readdirSync(CHUNKS)
  .filter((file) => /^validator-\d+\.cjs$/.test(file))
  .map((file) => createRequire(import.meta.url)(join(CHUNKS, file)).validate);

/** A standalone validator shows its schema only in its errors, and no object's schema accepts null. */
const builtFor = (schema) =>
  built.find((each) => !each(null) && JSON.stringify(each.errors[0].parentSchema) === JSON.stringify(schema));

const at = '2027-01-04T09:00:00Z';
const about = { id: 'task-1', agent: 'ada', week: '2027-W01', source: 'plan', title: 'Write', prompt: 'Write.' };
const SAMPLES = [
  [Agent, { slug: 'ada', hiredAt: at, weeklyTokenLimit: 5, access: 'edit', allow: ['ls'], pause: { at, reason: '' } }],
  [ConfigFile, { formatVersion: 1, timeZone: 'UTC', runner: 'claude', reserveQuota: 30, planningTime: 'off' }],
  [WeekFile, { tasks: [newTask({ ...about, author: 'owner', createdAt: at, verify: { files: ['a'] } })] }],
];

/** The place of every value inside another. */
const placesIn = (value) =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

test.each(SAMPLES)('built and run-time validators find the same flaws in sample %#', (schema, sample) => {
  const [early, late] = [builtFor(schema), new Ajv(AJV_OPTIONS).compile(schema)];
  const wrong = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(undefined, '', ' ', -1, 1.5, 'read', at));
  expect(early(sample)).toBe(true);
  fc.assert(
    fc.property(fc.nat(), wrong, fc.boolean(), (pick, value, besideIt) => {
      const changed = structuredClone(sample);
      const places = placesIn(changed);
      const [holder, key] = places[pick % places.length];
      holder[besideIt ? 'extra' : key] = value;
      expect(early(changed)).toBe(late(changed));
      expect(JSON.stringify(early.errors)).toBe(JSON.stringify(late.errors));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("every operation's input has a built validator", async () => {
  const missing = (await listOperations()).filter(({ operation }) => !builtFor(operation.input));
  expect(missing.map(({ module, name }) => `${module} ${name}`)).toEqual([]);
});

// A schema that is made inside a function still works, but loads ajv. Make it a top-level constant.
test("a run, a summary and a refusal never load ajv's compiler", async () => {
  const box = await sandbox({ script: () => 'Done.' });
  await box.hire('writer');
  await box.plan('writer');
  const log = join(box.root, 'loaded');
  const env = {
    NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'log-modules.cjs'))}`,
    TEST_MODULE_LOG: log,
  };
  await box.cli(['heartbeat', '--wait'], { env });
  await box.cli(['summary'], { env });
  const refused = await box.cli(['exec', 'runs', 'list', '--input-json', '-'], { env, stdin: '{"agnet":"writer"}' });
  expect(JSON.parse(refused.stderr).error.message).toContain('"agnet" is not a known field. Did you mean "agent"?');
  const loaded = readFileSync(log, 'utf8').split('\n');
  expect(loaded).toContain(join(CHUNKS, 'worker.cjs'));
  expect(existsSync(join(CHUNKS, 'ajv.cjs'))).toBe(true);
  expect(loaded).not.toContain(join(CHUNKS, 'ajv.cjs'));
});
