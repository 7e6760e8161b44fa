import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { matchesPattern } from '../../core/text/pattern.ts';
import { shellQuote } from '../../core/text/text.ts';
import { refuseCommand } from './commands.ts';
import type { Scope } from './files.ts';
import { parseCommandLine } from './shell-syntax.ts';

const folder = '/nowhere/my $project';
const base: Scope = {
  access: 'shell',
  allow: [],
  deny: [],
  projectDir: folder,
  folder,
  home: '/nowhere',
  cliFolders: [],
};
const refuses = (command: string, changes: Partial<Scope> = {}) =>
  refuseCommand(command, folder, { ...base, ...changes }) !== undefined;

describe('with shell access', () => {
  test.each([
    'git push -f',
    'git push origin main --force-with-lease',
    'git push -uf origin main',
    'git push origin +main',
    'git -C "some dir" push --force',
    'GIT_TRACE=1 /usr/bin/git  "push" --force',
    'npm test && npm publish',
    'pnpm --filter web publish',
    'npx lerna publish',
    'python3 -m twine upload dist/*',
    'docker push me/image',
    'echo $(sudo id)',
    'echo "`sudo id`"',
    'if true; then sudo id; fi',
    'timeout 5 env A=1 sudo id',
    'bash -lc "cd x; git push -f"',
    'cat <<EOF\n$(sudo id)\nEOF',
    "cat <<'EOF'\ntext\nEOF\nsudo id",
    'rm -rf /',
    'rm -r -f ~',
    'rm -Rf "$HOME/x"',
    'rm --recursive ../other',
    'rm -rf $UNKNOWN/x',
    'cd .. && rm -rf other',
    'cd && rm -rf other',
    'cd - && rm -rf other',
    'rm -rf .',
    'rm -rf .git',
    'rm -rf .*',
    'rm -rf .[a-z]*',
    'git clean -fdx',
    'git stash push --all',
    'cat .aweek/*/*/.en?',
    'cd .aweek && head {channels,x}/slack/*',
    'find /var -name x -delete',
    'cat .aweek/agents/other/.env',
    'cat .aweek/backup-0.2/agents/other/.env',
    'cd .aweek && cat < channels/slack/config.json',
    'echo {} > .aweek/config.json',
    'echo "$(case $1 in a) sudo id;; esac)"',
    'echo "$( (cd web); sudo id )"',
    'echo "$(echo $((1+2)); sudo id)"',
    'echo `echo \\`sudo id\\``',
    'function f { sudo id; }; f',
    'coproc sudo id',
    'time { sudo id; }',
    'if !(sudo id); then :; fi',
    'for f do sudo id; done',
    'diff <(sudo id) <(id)',
    '[[ -n $(sudo id) ]]',
    '(( x = 1 << 2 ))\nsudo id',
    "$'\\x73udo' id",
    "echo $'it\\'s'; sudo id",
    '$"sudo" id',
    `echo \${x:- #}; sudo id`,
    `echo "\${\\\nx:-'$(sudo id)'}"`,
    'cat <<EOF\n$(\nsudo id\n)\nEOF',
    "cat <<EOF\n  EOF\nit's\nEOF\nsudo id",
    'PATH+=:bin sudo id',
    'command eval "sudo id"',
    'rm -rf `pwd`/x',
    'rm -rf dist/{a,`cat list`}',
    'for f in .aweek/agents/*/.env; do cat $f; done',
    'files=(.aweek/agents/*/.env)',
    '[[ -f .aweek/agents/other/.env ]]',
    '{ cd /tmp; echo; } > .aweek/config.json',
  ])('refuses %j', (command) => expect(refuses(command)).toBe(true));

  test.each([
    'git push --follow-tags origin fix-f',
    'git commit -m "never git push --force; sudo is bad"',
    "git commit -F - <<'EOF'\nsudo $(sudo id)\nEOF",
    'npm run publish-docs',
    'npm install publish',
    'grep -r sudo . 2>&1 | head # sudo',
    'find . -name sudo',
    'rm -rf node_modules dist/* "$PWD/build"',
    'cd web && rm -rf ../build',
    'rm /tmp/one-file',
    'rm -rf .cache* *.log',
    'git clean -fd build',
    "grep '.*' */* .aweek/agents/*/*.md",
    'find . -name "*.o" -delete',
    'make > /tmp/log 2> /dev/null',
    `git commit -m "$(cat <<'EOF'\nFix it (don't use sudo)\n\nsudo is bad\nEOF\n)"`,
    'cat <<E"O"F\n$(sudo id)\nEOF',
    "cat <<'EOF'\n  EOF\nsudo id\nEOF",
    'case $1 in\n su|sudo) echo no;;\nesac',
    'tools=(sudo curl)',
    '[[ $a =~ ^(sudo|su)$ ]] && echo yes',
    '[[ $a > .git ]]',
    "printf $'a\\'; sudo id\\n'",
    `echo \${x//;sudo /}`,
    'eval "$(ssh-agent -s)"',
    'timeout 9 deno eval "console.log(1)"',
  ])('runs %j', (command) => expect(refuses(command)).toBe(false));

  test.each(['echo "unclosed; sudo id', "echo 'unclosed", 'echo $(ls', 'if true; then ls', `sh -c 'echo "a'`])(
    '%j cannot be read, so only its own text grants it',
    (command) => {
      expect(refuseCommand(command, folder, { ...base, allow: ['*'] })).toMatch(/not valid bash/);
      expect(refuses(command, { allow: [`=${command}`] })).toBe(false);
    },
  );

  test.each([
    ['$(echo ', ')', 60],
    ['"$(echo ', ')"', 300],
    [`\${a:-`, '}', 5000],
    ['$((', '))', 5000],
  ])('a command cannot hide deep inside %s', (open, close, depth) => {
    expect(refuses(`echo ${open.repeat(depth)}$(sudo id)${close.repeat(depth)}`)).toBe(true);
  });

  test('a line of 100 kB is read to its end', () => {
    const line = `cat > notes <<'EOF'\n${'sudo text\n'.repeat(10_000)}EOF\n`;
    expect([refuses(line), refuses(`${line}sudo id`)]).toEqual([false, true]);
  });

  test('a line that would take the parser minutes is refused', () => {
    expect(refuses(`cat ${'<<a '.repeat(200_000)}`)).toBe(true);
  });

  test('an allow lifts a default denial, for that command only, and a deny beats it', () => {
    const allow = ['git push --force origin agent/*'];
    expect(refuses('git push --force origin agent/x', { allow })).toBe(false);
    expect(refuses('git push --force origin agent/x; sudo id', { allow })).toBe(true);
    expect(refuses('git push --force origin agent/x', { allow, deny: ['git push *'] })).toBe(true);
  });

  test.each(['*', 'git *', 'git push *'])('an allow of %j does not lift a denial that it does not name', (pattern) => {
    expect(refuses('git push --force', { allow: [pattern] })).toBe(true);
  });

  test.each(['curl x', 'A=1 curl x', '/usr/bin/curl x', 'ls | xargs curl', "sh -c 'curl x'", '(curl)'])(
    'a deny of curl covers %j',
    (command) => expect(refuses(command, { deny: [' curl  * '] })).toBe(true),
  );
});

describe('with edit access', () => {
  const granted: Partial<Scope> = { access: 'edit', allow: ['npm test *', 'git commit -m "*"', 'head *'] };

  test.each(['npm test', 'cd web && npm  test -- a 2>&1 | head -5', 'git commit -m "a; b"', 'npm test > out.txt'])(
    'runs %j',
    (command) => expect(refuses(command, granted)).toBe(false),
  );

  test.each([
    'npm testing',
    'npm test; ls',
    'npm test\nls',
    'npm test & ls',
    'npm test $(ls)',
    'npm test <(ls)',
    "npm test $'\\''; ls #'",
    'npm test "unclosed',
    'NODE_OPTIONS=x npm test',
    './npm test',
    'cd /etc && npm test',
    'npm test > ../out.txt',
    'npm test > $OUT',
    'for PATH in bin; do npm test; done',
    'cd web; while cd ..; do npm test; done',
    '((PATH = 1)); npm test',
    'npm test {PATH}> out.txt',
  ])('refuses %j', (command) => expect(refuses(command, granted)).toBe(true));

  test.each(['time *', 'coproc *', 'while *', '{ *'])('an allow of %j is not an allow of everything', (pattern) => {
    expect(refuses('ls', { access: 'edit', allow: [pattern] })).toBe(true);
  });

  test.each(['ls $(pwd) | wc -l > /tmp/n', 'echo "a  b"', 'cd /etc', 'sh -c "sudo id"'])(
    '%j is granted by its own text',
    (command) => {
      expect(refuses(command, { access: 'edit' })).toBe(true);
      expect(refuses(command, { access: 'edit', allow: [command] })).toBe(false);
    },
  );

  test('allowing everything allows computed commands too', () => {
    expect(refuses('echo $(date)', { access: 'edit', allow: ['*'] })).toBe(false);
  });
});

describe('properties', () => {
  const seeded = { seed: 1, numRuns: 300 };
  const syntax = fc.string({ unit: fc.constantFrom(...'ab 字\n\t\'"`\\$(){}<>|&;#*-2='), maxLength: 40 });

  test('quoted words come back as they were', () => {
    const holds = (words: string[]) => {
      const line = parseCommandLine(words.map(shellQuote).join(' '));
      expect(line).toEqual({ commands: [{ words, reads: [], writes: [] }], computed: false });
    };
    fc.assert(fc.property(fc.array(syntax, { minLength: 1 }), holds), seeded);
  });

  test('any text is judged, and with no grant nothing that runs a program passes', () => {
    fc.assert(
      fc.property(syntax, (text) => refuses(`a ${text}`, { access: 'read' })),
      seeded,
    );
    expect(refuses('$('.repeat(50_000), { access: 'read' })).toBe(true);
  });

  test('a pattern matches what the same regular expression does', () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab*'), maxLength: 7 });
    const holds = (pattern: string, subject: string) =>
      matchesPattern(pattern, subject) === new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(subject);
    fc.assert(fc.property(text, text, holds), seeded);
  });

  test('a denied command is found after any other, however the two are joined', () => {
    const joiner = fc.constantFrom(';', '&&', '||', '|', '&', '\n');
    const holds = (words: string[], between: string) =>
      refuses(`echo ${words.map(shellQuote).join(' ')}${between}sudo id`);
    fc.assert(fc.property(fc.array(syntax), joiner, holds), seeded);
  });

  test('a pattern matches whatever stands in for its stars, and nothing longer at a fixed end', () => {
    const piece = fc.string({ unit: fc.constantFrom(...'ab .?[\n'), maxLength: 5 });
    const holds = (a: string, b: string, c: string, filler: string) =>
      matchesPattern(`${a}*${b}*${c}`, a + filler + b + filler + c) && !matchesPattern(`${a}*x`, `${a}x${b}.`);
    fc.assert(fc.property(piece, piece, piece, piece, holds), seeded);
  });
});

test('an exact pattern grants its line, and no other that its wildcard would match', () => {
  const scope = { access: 'edit', allow: ['=rm *.tmp', '=sudo ls *'] } as const;
  const lines = ['rm *.tmp', 'cd web && rm *.tmp', 'sudo ls *', 'rm -rf src a.tmp', 'sudo ls /root'];
  expect(lines.map((line) => refuses(line, scope))).toEqual([false, false, false, true, true]);
  expect(refuses('cd . && rm "my notes"', { deny: ['=rm "my notes"'] })).toBe(true);
});
