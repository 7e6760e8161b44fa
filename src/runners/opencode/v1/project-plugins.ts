// OpenCode 1.x has a second loader for a project's plugins, which heeds no switch. So a sealed run must not meet any.
import { dirname, join } from 'node:path';
import { exists, readTextFile } from '../../../files/text-file.ts';

const FOLDERS = ['.opencode/plugin', '.opencode/plugins'];
const SETTINGS = ['opencode.json', 'opencode.jsonc'].flatMap((name) => [name, `.opencode/${name}`]);
/** Also matches `\u` escapes, which could spell the key. */
const MAY_NAME_ONE = /["']plugins?["']|\\u00[67]/i;

/** The first place that has or names one, from the folder up to its repository's top. */
export function findProjectPlugin(folder: string): string | undefined {
  const found =
    FOLDERS.find((name) => exists(join(folder, name))) ??
    SETTINGS.find((name) => MAY_NAME_ONE.test(readTextFile(join(folder, name)) ?? ''));
  const isTop = exists(join(folder, '.git')) || dirname(folder) === folder;
  return found ?? (isTop ? undefined : findProjectPlugin(dirname(folder)));
}
