import { describe, expect, test } from 'vitest';
import { invalidInput } from '../../src/core/errors.ts';
import { validate } from '../../src/core/validate.ts';
import { loadOperation } from '../../src/skills/registry.ts';
import { commandsIn, SKILLS } from './skill-files.ts';

const NAMES = SKILLS.map(({ name }) => name);
const EXEC = /^aweek exec (?<module>\S+) (?<operation>\S+)(?: '(?<json>[^']+)')?$/;
const PIPED = /^echo '(?<json>[^']+)' \| aweek exec (?<module>\S+) (?<operation>\S+) --input-json -$/;
/** The grid, which is drawn for the eye and changes nothing, and two commands that the user runs. */
const PLAIN = /^aweek (calendar .*|slack-init|serve)$/;
const section = (text: string, heading: string) => new RegExp(`\n## ${heading}\n\n(.*?)\n(\n|$)`, 's').exec(text)?.[1];

describe.each(SKILLS)('the $name skill', ({ name, text }) => {
  test('calls only operations of the owner, with input that they accept', async () => {
    const commands = commandsIn(text).filter((command) => !PLAIN.test(command));
    expect(commands).not.toEqual([]);
    for (const command of commands) {
      const parts = (EXEC.exec(command) ?? PIPED.exec(command))?.groups;
      const { module, operation, json = '{}' } = parts ?? expect.fail(`Not an exec call: ${command}`);
      const { input, effect, tool } = await loadOperation(module, operation);
      const given = validate(input, JSON.parse(json), (flaw) => invalidInput(`${command}: ${flaw}`, ''));
      expect(tool, command).toBeUndefined();
      if (effect === 'destructive') expect(given.confirmed, command).toBe(true);
    }
  });

  test('is short, grants only aweek, and points only to skills that exist', () => {
    const head = `^---\nname: ${name}\ndescription: [A-Z][^:#\n]{20,140}\n(argument-hint: ".*"\n)?allowed-tools: Bash\\(aweek \\*\\)\n---\n`;
    expect(text).toMatch(new RegExp(head));
    expect(text.length).toBeLessThan(4500);
    for (const [, other] of text.matchAll(/\/aweek:([a-z-]+)/g)) expect(NAMES).toContain(other);
    // A host would fill these in, or run them, before the model sees the text.
    expect(text).not.toMatch(/\$(\d|\{|ARGUMENTS)|!`/);
  });

  test('shares the rules and the first-use step', () => {
    const { text: model } = SKILLS[NAMES.indexOf('setup')];
    expect(section(text, 'Rules')).toContain('question tool');
    expect(section(text, 'Rules')).toBe(section(model, 'Rules'));
    expect(section(text, 'First')).toBe(['teardown', 'backup'].includes(name) ? undefined : section(model, 'First'));
  });
});
