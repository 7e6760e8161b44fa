import { existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { slugFrom } from '../core/agent.ts';
import type { RunnerName } from '../core/fields.ts';
import { exists } from '../files/text-file.ts';
import { ALL_RUNNERS, RUNNERS } from '../runners/descriptions.ts';
import { Project } from '../store/project.ts';
import { agentSlugs } from '../store/records/agents.ts';
import { formatIdentity, type Identity } from './identity.ts';
import { type IdentityFile, isReadme, markdownIn, nameIn, type Search, slugOfFileName } from './identity-file.ts';
import { findPluginAgent } from './plugin-agents.ts';

export { type IdentityFile, readIdentity, type Search } from './identity-file.ts';

type Folder = Omit<IdentityFile, 'slug'>;

/** In order of precedence: the project's before the user's, then the runner's own host first. */
function* folders({ projectDir, runner, env }: Search): Generator<Folder> {
  const hosts = [RUNNERS[runner], ...ALL_RUNNERS.filter(({ name }) => name !== runner)];
  for (const { name: host, identities } of hosts)
    for (const folder of identities.projectFolders) yield { scope: 'project', host, path: `${projectDir}/${folder}` };
  for (const { name: host, identities } of hosts)
    for (const path of identities.userFolders(env)) yield { scope: 'user', host, path };
}

interface Candidate {
  /** With the slug of its file name. */
  file: IdentityFile;
  folder: string;
  /** From its path below the folder, for a file that neither its file name nor its `name` sets apart. */
  pathSlug: string;
}

function candidates(search: Search): Candidate[] {
  return [...folders(search)].flatMap((folder) =>
    markdownIn(folder.path).map((name) => ({
      file: { ...folder, slug: slugOfFileName(name), path: join(folder.path, name) },
      folder: folder.path,
      pathSlug: slugFrom(name.slice(0, -3)),
    })),
  );
}

const nameSlug = ({ file }: Candidate): string => slugFrom(nameIn(file.path) ?? '');

/** Of files with one file name, those that are agents of their own. One in a later folder needs a name of its own. */
function distinct(group: Candidate[]): Candidate[] {
  return group.filter((each, at) => {
    if (each.folder === group[0]?.folder) return true;
    return !['', each.file.slug, ...group.slice(0, at).map(nameSlug)].includes(nameSlug(each));
  });
}

function listed(all: Candidate[]): IdentityFile[] {
  const groups = new Map<string, Candidate[]>();
  for (const each of all.filter(({ file }) => !isReadme(file))) {
    const key = each.file.slug || each.file.path;
    groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  // A file name's slug may be hired, so it never passes to another file.
  const used = new Set(all.map(({ file }) => file.slug));
  return [...groups.values()].map(distinct).flatMap((group) =>
    group.map((each, at) => {
      const { file, pathSlug } = each;
      if (group.length === 1) return file;
      const choices = at === 0 ? [nameSlug(each), file.slug] : [nameSlug(each), pathSlug];
      const slug = choices.find((choice) => choice && (!used.has(choice) || (at === 0 && choice === file.slug))) ?? '';
      used.add(slug);
      return { ...file, slug };
    }),
  );
}

/** One file for each slug, plugins aside. A file that can have no slug of its own comes with an empty one. */
export function discoverIdentityFiles(search: Search): IdentityFile[] {
  return listed(candidates(search));
}

export function findIdentityFile(search: Search, slug: string): IdentityFile | undefined {
  for (const folder of folders(search)) {
    const path = `${folder.path}/${slug}.md`;
    // A project's identity that cannot be read must not give way to a user's one of the same name.
    if ((folder.scope === 'project' ? exists : existsSync)(path)) return { ...folder, slug, path };
  }
  const all = candidates(search);
  const hasSlug = (file: IdentityFile): boolean => file.slug === slug;
  const current =
    all.map(({ file }) => file).find(hasSlug) ?? listed(all).find(hasSlug) ?? findPluginAgent(search, slug);
  if (current) return current;
  // An agent that was hired under its `name` keeps its file when the one that it collided with goes.
  const isHired = agentSlugs(new Project(search.projectDir)).includes(slug);
  const former = isHired ? all.find((each) => each.pathSlug === slug || nameSlug(each) === slug) : undefined;
  return former && { ...former.file, slug };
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
