// Which of a change's files belong to its own check. An agent that edits those may pass without doing the work.

export interface Touched {
  path: string;
  status: 'added' | 'changed' | 'deleted';
}

const TEST =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|testdata)\/|[._-](test|spec)\.\w+$|(^|\/)(test_[^/]+|tests?\.\w+)$/i;
const TEST_SETTINGS =
  /(^|\/)((vitest|jest|playwright|karma|ava|eslint)\.config\.\w+|\.(mocharc|eslintrc)(\.\w+)?|conftest\.py|pytest\.ini|tox\.ini|\.rspec|phpunit\.xml(\.dist)?)$/;
/** The files in which these programs find what to run. */
const RECIPES: Record<string, RegExp> = {
  make: /^(GNUm|[Mm])akefile$/,
  just: /^\.?justfile$/i,
  rake: /^Rakefile$/,
  task: /^Taskfile\.ya?ml$/,
  tsc: /^tsconfig[\w.-]*\.json$/,
  biome: /^biome\.jsonc?$/,
};
const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];

const wordsOf = (command: string): string[] =>
  command
    .split(/[\s;&|()<>='"`]+/)
    .map((word) => word.replace(/^\.\//, ''))
    .filter(Boolean);

/** The scripts of package.json, before and after the change. */
export type Scripts = Record<'before' | 'after', Record<string, unknown>>;

/**
 * Paths are relative to the folder in which the command runs. A new test is ordinary work, so of tests only those
 * count that were there before. package.json counts only if a script that the check runs has changed.
 */
export function checkFilesAmong(touched: readonly Touched[], command: string, scripts: Scripts): string[] {
  const words = new Set(wordsOf(command));
  const usesScripts = PACKAGE_MANAGERS.some((name) => words.has(name));
  let hasOtherScripts = false;
  // A set's loop also reaches the words that are added on the way.
  for (const word of usesScripts ? words : []) {
    for (const name of [`pre${word}`, word, `post${word}`]) {
      const [before, after] = [scripts.before, scripts.after].map((each) =>
        Object.hasOwn(each, name) ? each[name] : undefined,
      );
      hasOtherScripts ||= before !== after;
      for (const each of typeof after === 'string' ? wordsOf(after) : []) words.add(each);
    }
  }
  const runsTests = [...words].some((word) => /test|spec|check|jest|mocha|tox|^(ci|make|verify)$/i.test(word));
  const belongs = ({ path, status }: Touched): boolean => {
    if (path === 'package.json' && usesScripts) return hasOtherScripts;
    if (TEST_SETTINGS.test(path) || Object.entries(RECIPES).some(([name, file]) => words.has(name) && file.test(path)))
      return true;
    return (words.has(path) && isProgram(path)) || (runsTests && status !== 'added' && TEST.test(path));
  };
  return touched.filter(belongs).map(({ path }) => path);
}

/** A file that the command only reads, as in `grep -q done notes.md`, is the work and not the check. */
function isProgram(path: string): boolean {
  return /(^|\/)\.?[^./]+$|\.(sh|bash|zsh|[cm]?[jt]s|py|rb|pl|php|lua|go|exs|ps1|bats)$/.test(path);
}
