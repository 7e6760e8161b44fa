// Every command line that aweek prints or its manual shows is given to the real parser.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CommandUnknownOpts as Command } from '@commander-js/extra-typings';
import { expect, test } from 'vitest';
import { buildProgram } from '../../src/cli/program.ts';
import { parseSeconds, parseTime, parseTokens, parseWeek } from '../../src/cli/typed.ts';
import { settingNamed } from '../../src/skills/config/operations.ts';
import { loadModule, loadOperation } from '../../src/skills/registry.ts';
import { wordsOf } from './typing.ts';

const ROOT = join(import.meta.dirname, '../..');
const ANY = 'PLACEHOLDER';
/** Optional parts, pipes and comments. An argument in double quotes is kept, whatever it holds. */
const AFTER_THE_COMMAND = /( "[^"]*")| \[.*| [|>#&].*|\)".*/g;

interface Named {
  line: string;
  where: string;
  /** Prose may name a command without its arguments. */
  inProse?: boolean;
}

const filesIn = (folder: string, name: RegExp) =>
  readdirSync(join(ROOT, folder), { recursive: folder !== '.', encoding: 'utf8' })
    .filter((file) => name.test(file) && !file.includes('.test.'))
    .map((file) => ({ where: join(folder, file), text: readFileSync(join(ROOT, folder, file), 'utf8') }));
const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match.at(-1) ?? '');
const everyCommand = (command: Command): Command[] => [command, ...command.commands.flatMap(everyCommand)];

function helpOf(command: Command): string {
  let text = '';
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  return text;
}

/** What is wrong with the line, if anything. Nothing is run. */
async function flawIn({ line, inProse }: Named): Promise<string | undefined> {
  const general = line.replace(/<[\w|. -]+>|…/g, ANY).replace(AFTER_THE_COMMAND, '$1');
  const words = wordsOf(general).slice(1);
  const program = buildProgram().hook('preAction', (_, command) => {
    throw { reached: command };
  });
  // A subcommand that is filled in at run time is checked in the help page that it ends up on.
  if (words[1] === ANY && program.commands.find((each) => each.name() === words[0])?.commands.length) return;
  for (const command of everyCommand(program)) command.configureOutput({ writeOut() {}, writeErr() {} });
  const { reached, code, message } = await program.parseAsync(words, { from: 'user' }).catch((error) => error);
  if (!reached) {
    const incomplete = inProse && /missing/i.test(code);
    return /help|version/.test(code) || incomplete || message.includes(`'${ANY}'`) ? undefined : message;
  }
  const known = (word?: string) => (word === undefined || word.includes(ANY) || word === 'none' ? undefined : word);
  const [first, second] = reached.args.map(known);
  const { at, week, budget, timeout } = reached.opts();
  try {
    if (reached.name() === 'exec' && first) await (second ? loadOperation(first, second) : loadModule(first));
    if (reached.name() === 'config' && first) settingNamed(first);
    if (known(at) && reached.parent.name() === 'plan') parseTime(at, 'UTC');
    if (known(week)) parseWeek(week, 'UTC');
    if (known(budget) && reached.name() !== 'query') parseTokens(budget);
    if (known(timeout)) parseSeconds(timeout);
  } catch (error) {
    return String(error);
  }
}

async function flawsIn(lines: Named[]): Promise<string[]> {
  const flaws = await Promise.all(lines.map(flawIn));
  return lines.flatMap(({ where, line }, at) => (flaws[at] ? `${where}: ${line}: ${flaws[at]}` : []));
}

test('a wrong command, option, choice, setting, operation or time is noticed', async () => {
  const wrong = ['topup a', 'pause a --why b', 'agent a --access root', 'config zone', 'exec plan ok', 'top-up'];
  const lines = [...wrong, 'plan add a b --at soon'].map((line) => ({ line: `aweek ${line}`, where: 'here' }));
  expect(await flawsIn(lines)).toHaveLength(lines.length);
});

test('hints and fixes name commands that exist, with the arguments that they take', async () => {
  const lines = filesIn('src', /\.tsx?$/).flatMap(({ where, text }) => {
    const code = text
      .replace(/^\s*(\/\/|\/?\*).*$/gm, '')
      .replace(/\$\{\w+ \? `[^`]*` : ''\}/g, '')
      .replace(/\$\{[^{}]*\}/g, ANY);
    const quoted = found(code, /(?:\\`|(?<=[a-z,] )`|Run ")(aweek [a-z][^`"\\\n]*)(?:\\?`|")/g);
    // A whole string is a command unless it is a sentence.
    const whole = found(code, /(?<!\\)(['`])(aweek [a-z](?:(?!\1).)*)\1/g).filter(
      (line) => !quoted.includes(line) && !/[.:;,](\s|$)|\\/.test(line.replace(/"[^"]*"/g, '')),
    );
    return [...quoted.map((line) => ({ line, where, inProse: true })), ...whole.map((line) => ({ line, where }))];
  });
  expect(lines.map(({ line }) => line)).toEqual(
    expect.arrayContaining([`aweek agent ${ANY} --drop ${ANY}`, `aweek top-up ${ANY}`, 'aweek service install']),
  );
  expect(await flawsIn(lines)).toEqual([]);
});

test('every help page has examples that parse, and the rest of it fits 80 columns', async () => {
  const commands = everyCommand(buildProgram()).filter((command) => command.name() !== '__complete');
  const pages = commands.map((command) => ({ where: command.name(), text: helpOf(command) }));
  expect(pages.filter(({ text }) => !text.includes('\nExamples:\n')).map(({ where }) => where)).toEqual([]);
  expect(pages.flatMap(({ text }) => found(text, /^(?! {2}aweek ).{81,}$/gm))).toEqual([]);
  const lines = pages.flatMap(({ where, text }) =>
    found(text.split('\nExamples:\n')[1], /^ {2}.*?(aweek .*)$/gm)
      .filter((line) => !line.includes('`'))
      .map((line) => ({ line, where })),
  );
  expect(lines.length).toBeGreaterThan(commands.length);
  expect(await flawsIn(lines)).toEqual([]);
});

test('the command lines in the manual parse, and it names every command', async () => {
  const pages = [...filesIn('docs', /\.md$/), ...filesIn('.', /^README\.md$/)];
  const lines = pages.flatMap(({ where, text }) => [
    ...found(text, /^(?:\$ )?(aweek .*)$/gm)
      .filter((line) => found(text, /```[\s\S]*?```/g).some((block) => block.includes(line)))
      .map((line) => ({ line: line.replace(/ \\$/, ''), where })),
    ...found(text, /`(aweek [a-z-][^`\n]*)`/g).map((line) => ({
      line: line.replaceAll('\\|', '|'),
      where,
      inProse: true,
    })),
  ]);
  expect(await flawsIn(lines)).toEqual([]);
  const reference = pages.find(({ where }) => where === 'docs/commands.md')?.text;
  const names = buildProgram().commands.map((command) => command.name());
  expect(names.filter((name) => name !== '__complete' && !reference?.includes(`aweek ${name}`))).toEqual([]);
});
