import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Agent } from './agent.ts';
import { ConfigFile } from './config.ts';
import { newTask, WeekFile } from './task/task.ts';
import { passesQuickly, validate } from './validate.ts';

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

test.each(SAMPLES)('the quick check and ajv agree on sample %#, whatever is changed in it', (schema, sample) => {
  const byAjv = new Ajv({ strict: false }).compile(schema);
  const wrong = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(undefined, '', ' ', -1, 1.5, 'read', at));
  expect(passesQuickly(schema, sample)).toBe(true);
  fc.assert(
    fc.property(fc.nat(), wrong, fc.boolean(), (pick, value, besideIt) => {
      const changed = structuredClone(sample);
      const places = placesIn(changed);
      const [holder, key] = places[pick % places.length];
      holder[besideIt ? 'extra' : key] = value;
      expect(passesQuickly(schema, changed)).toBe(byAjv(changed));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a flaw is named by its place, with what was meant', () => {
  const flawIn = (schema, value) => () => validate(schema, value, (flaw) => new Error(flaw));
  const [[, agent], , [, week]] = SAMPLES;
  expect(flawIn(Agent, { ...agent, acess: 'read' })).toThrow('"acess" is not a known field. Did you mean "access"?');
  expect(flawIn(WeekFile, { tasks: [{ ...week.tasks[0], title: ' ' }] })).toThrow(
    '"tasks[0].title" must be text that is not empty, not " ".',
  );
});
