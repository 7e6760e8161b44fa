// Identity files lie outside `.aweek/`, where no transaction reaches. So they are written last, and put back on failure.
import { mkdirSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MEBIBYTE, readBytes, readTextFile } from '../../files/text-file.ts';
import { RUNNERS } from '../../runners/descriptions.ts';
import { type IdentityFile, newIdentityPath, type Search } from '../../subagents/discovery.ts';
import { formatIdentity, type Identity, parseIdentity } from '../../subagents/identity.ts';

export interface IdentityWrite {
  path: string;
  text: string;
  /** As it will be read back. */
  identity: Identity;
  /** What the file holds now, and will lose. */
  replaces?: Identity;
}

const HEADER = /^\s*---[^\S\n]*\n((?:[^\n]*\n)*?)---[^\S\n]*(?:\n|$)/;
const DESCRIPTION = /^["']?description["']?\s*:.*\n(?:(?:[ \t].*)?\n)*/im;

/** The file's other fields are its host's, such as `tools`, and stay as they are. */
function rewritten(path: string, { description, systemPrompt }: Identity): string {
  const text = readTextFile(path) ?? '';
  let header = HEADER.exec(text)?.[1] ?? '';
  if (parseIdentity(text, path).description !== description)
    header = `${header.replace(DESCRIPTION, '')}description: ${JSON.stringify(description)}\n`;
  return `---\n${header}---\n\n${systemPrompt}\n`;
}

/** A file that other projects may share is never changed. The project gets one of its own, which comes first. */
export function planIdentity(search: Search, slug: string, wanted: Identity, found?: IdentityFile): IdentityWrite {
  const { projectDir, runner } = search;
  const isOwn = found?.scope === 'project' && realpathSync(found.path).startsWith(`${projectDir}/`);
  const path = isOwn ? found.path : join(projectDir, newIdentityPath(runner, slug));
  const text =
    isOwn || found?.host === runner
      ? rewritten(found.path, wanted)
      : formatIdentity(RUNNERS[runner].identities.frontMatter(slug, wanted.description), wanted.systemPrompt);
  return { path, text, identity: parseIdentity(text, path) };
}

/** The file appears whole. A link in its place is replaced, not followed. */
export function replaceFile(path: string, content: string | Buffer): void {
  const temporary = `${path}.${process.pid}.new`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(temporary, content, { flush: true, flag: 'wx' });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Runs `work`, and undoes what it wrote through `write` if it throws. */
export function withIdentityWrites<Result>(
  work: (write: (file: Pick<IdentityWrite, 'path' | 'text'>) => void) => Result,
): Result {
  const earlier = new Map<string, Buffer | undefined>();
  try {
    return work(({ path, text }) => {
      const bytes = readBytes(path, 2 * MEBIBYTE);
      replaceFile(path, text);
      earlier.set(path, bytes);
    });
  } catch (error) {
    for (const [path, bytes] of earlier)
      if (bytes) replaceFile(path, bytes);
      else rmSync(path, { force: true });
    throw error;
  }
}
