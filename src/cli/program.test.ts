import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { expect, test } from 'vitest';
import { buildProgram } from './program.ts';

/** The file and all that it imports statically, types aside. */
function loadedWith(file: string, loaded = new Set<string>()): Set<string> {
  if (loaded.has(file)) return loaded;
  loaded.add(file);
  if (!file.endsWith('.ts')) return loaded;
  for (const [, name] of readFileSync(file, 'utf8').matchAll(/^import (?!type )[^']*'([^']+)'/gm))
    loadedWith(name.startsWith('.') ? join(dirname(file), name) : name, loaded);
  return loaded;
}

const everyCommand = (command: CommandUnknownOpts): CommandUnknownOpts[] => [
  command,
  ...command.commands.flatMap(everyCommand),
];

test('start-up loads the declarations of commands and nothing that does work', () => {
  const loaded = [...loadedWith(join(import.meta.dirname, 'main.ts'))]
    .map((file) => (file.startsWith('/') ? relative(import.meta.dirname, file) : file))
    .filter((file) => !/(\.command|options|arguments)\.ts$/.test(file));
  expect(loaded.sort()).toEqual([
    '../../package.json',
    '../core/errors.ts',
    '@commander-js/extra-typings',
    'choices.ts',
    'define.ts',
    'given.ts',
    'main.ts',
    'program.ts',
  ]);
});

// `.conflicts()` takes any string, so the compiler cannot see a stale name.
test('an option conflicts only with options that its command has', () => {
  const stale = everyCommand(buildProgram()).flatMap((command) => {
    const names = command.options.map((option) => option.attributeName());
    const named: string[] = command.options.flatMap((option) => Reflect.get(option, 'conflictsWith'));
    return named.filter((name) => !names.includes(name)).map((name) => `${command.name()}: ${name}`);
  });
  expect(stale).toEqual([]);
});
