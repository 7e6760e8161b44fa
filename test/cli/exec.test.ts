import { describe, expect, test } from 'vitest';
import { MAX_INPUT_BYTES, MAX_JSON_DEPTH } from '../../src/core/json-limits.ts';
import { sandbox } from '../support/sandbox.ts';
import { refused } from './typing.ts';

const HIRE = { name: 'Zoë', description: '调研员', systemPrompt: 'One.\nTwo.' };

describe('aweek exec', () => {
  test('lists modules, functions and an input schema, even outside a project', async () => {
    const box = await sandbox({ setUp: false });
    const read = async (...args: string[]) => JSON.parse((await box.cli(['exec', ...args])).stdout);
    expect((await read()).modules).toEqual(expect.arrayContaining(['plan', 'delegate-task', 'query']));
    expect((await read('plan')).functions).toContainEqual(
      expect.objectContaining({ name: 'reject', effect: 'destructive' }),
    );
    expect((await read('hire', 'create', '--help')).input.required).toEqual(['name', 'description', 'systemPrompt']);
  });

  test('takes its input as an argument, a file or stdin, however the file was saved', async () => {
    const box = await sandbox();
    const text = (slug: string) => JSON.stringify({ ...HIRE, slug }, null, 2);
    box.write('bom.json', `\ufeff${text('bom').replaceAll('\n', '\r\n')}\r\n`);
    const create = (args: string[], stdin?: string) => box.cli(['exec', 'hire', 'create', ...args], { stdin });
    const results = [
      await create([text('plain')]),
      await create(['--input-json', 'bom.json']),
      await create(['--input-json', '-'], `\ufeff ${text('piped')}\r\n`),
    ];
    const slugs = results.map(({ stdout }) => JSON.parse(stdout).slug);
    expect(slugs).toEqual(['plain', 'bom', 'piped']);
    for (const agent of slugs)
      expect(await box.aweek.summary.agent({ agent })).toMatchObject({
        description: HIRE.description,
        identity: { systemPrompt: HIRE.systemPrompt },
      });
  });

  test('every refusal is one JSON error on stderr, with nothing written', async () => {
    const box = await sandbox();
    await box.hire('writer');
    box.write('big.json', Buffer.alloc(MAX_INPUT_BYTES + 1, ' '));
    box.write('deep.json', `{"a":${'['.repeat(1_000_000)}`);
    box.write('utf16.json', Buffer.from('\ufeff{}', 'utf16le'));
    const cases: [string, string, string][] = [
      ['plans show', 'EUNKNOWN_OPERATION', 'Did you mean "plan"?'],
      ['plan constructor', 'EUNKNOWN_OPERATION', 'no operation "constructor"'],
      [`plan show '{agent:'`, 'EINVALID_INPUT', 'not valid JSON'],
      ['plan show []', 'EINVALID_INPUT', 'not a JSON object'],
      [`plan show '{"agent":"writer","wek":1}'`, 'EINVALID_INPUT', 'Did you mean "week"?'],
      [`plan show '{"agent":"../writer"}'`, 'EINVALID_INPUT', 'lowercase letters'],
      [`manage delete '{"agent":"writer"}'`, 'ENOT_CONFIRMED', 'needs confirmation'],
      ['plan show {} --input-json -', 'EINVALID_INPUT', 'given twice'],
      ['plan show --input-json gone.json', 'EBAD_FILE', 'gone.json'],
      ['plan show --input-json utf16.json', 'EBAD_FILE', 'not UTF-8'],
      ['plan show --input-json big.json', 'EBAD_FILE', 'limit of 16 MiB'],
      ['plan show --input-json deep.json', 'EINVALID_INPUT', `limit of ${MAX_JSON_DEPTH} levels`],
      ['plan show --bogus', 'EUSAGE', '--bogus'],
      ['summary team --project-dir ..', 'ENOT_SET_UP', box.root],
    ];
    for (const [line, code, cause] of cases)
      expect(JSON.parse(await refused(box, `exec ${line}`)), line).toEqual({
        error: { code, message: expect.stringContaining(cause), hint: expect.stringMatching(/\w/) },
      });
  });

  test('finds the project from a folder inside it, or by --project-dir', async () => {
    const box = await sandbox();
    box.write('src/deep/file', '');
    const inside = await box.cli(['exec', 'summary', 'team'], { cwd: box.path('src/deep') });
    const outside = await box.cli(['exec', 'summary', 'team', '--project-dir', 'project'], { cwd: box.root });
    expect([inside, outside].map(({ stdout }) => JSON.parse(stdout).projectDir)).toEqual([box.dir, box.dir]);
  });
});
