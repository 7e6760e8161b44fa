// A team's files from a git address. Nothing is checked out, so no hook, filter, link or submodule comes into play.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AweekError, FileError, messageOf } from '../../core/errors.ts';
import { type Address, withoutLogin } from '../../core/team/address.ts';
import type { Environment } from '../../files/environment.ts';
import { removeTree } from '../../files/folders.ts';
import { randomSuffix } from '../../files/ids.ts';
import { decodeLines } from '../../files/text-file.ts';
import { askGit, entriesOf, type GitOptions, git } from '../../git/git.ts';
import { type Contents, chooseFiles } from './listing.ts';

const ENTRY = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s;
const IN_CLONE = '--git-dir=clone';

/** The entries at the team's top, and all below agents/. */
async function listTeam(scratch: string, options: GitOptions, { url, folder }: Address): Promise<string[]> {
  try {
    await git(scratch, options, 'clone', '--quiet', '--bare', '--depth=1', '--template=', '--', url, 'clone');
    const list = (...args: string[]): Promise<string> => git(scratch, options, IN_CLONE, 'ls-tree', '-lz', ...args);
    const top = entriesOf(await list(`HEAD:${folder}`)).filter((entry) => !/^040000|\tagents$/.test(entry));
    return [...top, ...entriesOf(await list('-r', `HEAD:${folder}`, 'agents'))];
  } catch (error) {
    const message = withoutLogin(`${url}${folder && `#${folder}`} could not be read: ${messageOf(error)}`);
    throw new AweekError('EGIT', message, 'Check the address. Or clone it yourself, and name the folder.');
  }
}

export async function readRepository(address: Address, label: string, env: Environment): Promise<Contents> {
  const scratch = mkdtempSync(join(tmpdir(), 'aweek-team-'));
  const options = { env: { ...env, GIT_ALLOW_PROTOCOL: 'https:ssh:file' } };
  try {
    const listed = (await listTeam(scratch, options, address)).map((entry) => {
      const [, mode = '', object = '', size, path = ''] = ENTRY.exec(entry) ?? [];
      return { path, object, isPlain: mode.startsWith('100'), size: Number(size) };
    });
    const { chosen, ignored } = chooseFiles(listed, label);
    // No file can hold a mark that is made after it was cloned.
    const mark = randomSuffix();
    const stdin = chosen.map(({ object }) => `${object}\n`).join('');
    const { stdout } = await askGit(scratch, { ...options, stdin }, IN_CLONE, 'cat-file', `--batch=${mark}`);
    const contents = stdout.split(`${mark}\n`).slice(1);
    const texts = chosen.map(({ path, size }, at): [string, string] => {
      const bytes = Buffer.from(contents[at]?.slice(0, -1) ?? '');
      if (bytes.length !== size) throw new FileError(`${label}/${path}`, 'is not UTF-8 text.', 'Save it as UTF-8.');
      return [path, decodeLines(bytes, path)];
    });
    return { texts: new Map(texts), ignored };
  } finally {
    removeTree(scratch);
  }
}
