import { existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { slugFrom } from '../core/agent.ts';
import { FileError } from '../core/errors.ts';
import type { RunnerName } from '../core/fields.ts';
import { decodeLines, exists, MEBIBYTE } from '../files/text-file.ts';
import { walk } from '../files/walk.ts';
import { ALL_RUNNERS, RUNNERS } from '../runners/descriptions.ts';
import { readRemembered } from '../store/remembered.ts';
import { formatIdentity, type Identity, parseIdentity } from './identity.ts';

export interface IdentityFile {
  slug: string;
  scope: 'project' | 'user';
  host: RunnerName;
  path: string;
}

/** Where to look, and whose folders win. */
export interface Search {
  projectDir: string;
  runner: RunnerName;
  env: Record<string, string | undefined>;
}

type Folder = Omit<IdentityFile, 'slug'>;

/** In order of precedence: the project's before the user's, then the runner's own host first. */
function* folders({ projectDir, runner, env }: Search): Generator<Folder> {
  const hosts = [RUNNERS[runner], ...ALL_RUNNERS.filter(({ name }) => name !== runner)];
  for (const { name: host, identities } of hosts)
    for (const folder of identities.projectFolders) yield { scope: 'project', host, path: `${projectDir}/${folder}` };
  for (const { name: host, identities } of hosts)
    for (const path of identities.userFolders(env)) yield { scope: 'user', host, path };
}

/** A link right inside the folder is the owner's way to add a collection, so it is one more place to look. */
function filesIn(folder: Folder): IdentityFile[] {
  const { entries } = walk(folder.path);
  const linkedIn = entries
    .filter(({ path, stats }) => stats.isSymbolicLink() && !path.includes('/'))
    .flatMap((link) => walk(join(folder.path, link.path)).entries.map(({ path }) => join(link.path, path)));
  return [...entries.map(({ path }) => path), ...linkedIn]
    .filter((name) => /^[^.].*\.md$/i.test(basename(name)))
    .sort()
    .map((name) => ({ ...folder, slug: slugFrom(basename(name).slice(0, -3)), path: join(folder.path, name) }));
}

/** One file for each slug. A file whose name makes no slug comes with an empty one. */
export function discoverIdentityFiles(search: Search): IdentityFile[] {
  const found = new Map<string, IdentityFile>();
  for (const file of [...folders(search)].flatMap(filesIn))
    if (!found.has(file.slug || file.path)) found.set(file.slug || file.path, file);
  return [...found.values()];
}

export function findIdentityFile(search: Search, slug: string): IdentityFile | undefined {
  for (const folder of folders(search)) {
    const path = `${folder.path}/${slug}.md`;
    // A project's identity that cannot be read must not give way to a user's one of the same name.
    if ((folder.scope === 'project' ? exists : existsSync)(path)) return { ...folder, slug, path };
  }
  return discoverIdentityFiles(search).find((file) => file.slug === slug);
}

export function readIdentity({ path }: IdentityFile): Identity {
  const identity = readRemembered(path, MEBIBYTE, parseIdentity, (bytes) =>
    parseIdentity(decodeLines(bytes, path), path),
  );
  if (!identity) throw new FileError(path, 'is gone, or is a broken link.', 'Put the file back.');
  return identity;
}

/** In the runner's own project folder, and relative to the project. */
export function newIdentityPath(runner: RunnerName, slug: string): string {
  return `${RUNNERS[runner].identities.projectFolders[0]}/${slug}.md`;
}

/** A new identity appears whole, and never replaces a file. */
export function createIdentityFile(
  search: Search,
  slug: string,
  { description, systemPrompt }: Identity,
): IdentityFile {
  const host = search.runner;
  const path = join(search.projectDir, newIdentityPath(host, slug));
  const fields = RUNNERS[host].identities.frontMatter(slug, description);
  const temporary = `${path}.${process.pid}.new`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(temporary, formatIdentity(fields, systemPrompt), { flush: true });
    linkSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
  return { slug, scope: 'project', host, path };
}
