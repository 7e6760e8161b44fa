// Whether git can see what holds secrets. Only git knows: a file that was added once stays tracked, whatever ignores it.
import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { codeOf, messageOf } from '../../core/errors.ts';
import { plural, shellQuote } from '../../core/text/text.ts';
import type { Environment } from '../../files/environment.ts';
import { exists } from '../../files/text-file.ts';
import { git } from '../../git/git.ts';
import { findOnPath } from '../../process/path.ts';
import type { Project } from '../../store/project.ts';
import { SLACK_CONFIG } from '../../store/records/slack-settings.ts';
import { userFolder } from '../../store/user-folder.ts';
import { type Check, ok, warn } from './check.ts';

const NAME = 'git';
const DEADLINE_SEC = 15;
const MOST_NAMED = 5;
const HOLDS_KEYS = /(^|\/)\.env$|(^|\/)channels\/slack\/config\.json$/;

/** Absolute paths. None outside a repository. */
async function listFiles(path: string, env: Environment, ...which: string[]): Promise<string[]> {
  const options = { env: { ...env, LC_ALL: 'C', GIT_LITERAL_PATHSPECS: '1' }, deadlineSec: DEADLINE_SEC };
  try {
    const listing = await git(dirname(path), options, 'ls-files', '-z', ...which, '--', basename(path));
    return listing.split('\0').flatMap((name) => (name ? join(dirname(path), name) : []));
  } catch (error) {
    if (codeOf(error) === 'EGIT' && messageOf(error).includes('not a git repository')) return [];
    throw error;
  }
}

function named(files: string[], { dir }: Project): string {
  const keysFirst = files.toSorted((a, b) => Number(HOLDS_KEYS.test(b)) - Number(HOLDS_KEYS.test(a)));
  const shown = keysFirst.slice(0, MOST_NAMED).map((file) => relative(dir, file));
  const more = files.length - shown.length;
  return `${shown.join(', ')}${more > 0 ? ` and ${plural(more, 'more file')}` : ''}`;
}

/** The data folder, and each file of keys that is a link to somewhere else. */
function privatePlaces(project: Project): string[] {
  const data = realpathSync(project.dataDir);
  const envFiles = project.list('agents', '.json').map((slug) => `agents/${slug}/.env`);
  const keyFiles = [...envFiles, SLACK_CONFIG].map((path) => project.path(path)).filter(exists);
  return [data, ...new Set(keyFiles.map((file) => realpathSync(file)).filter((file) => !file.startsWith(`${data}/`)))];
}

export async function checkGit(project: Project, env: Environment): Promise<Check[]> {
  if (!findOnPath('git', env)) return [];
  const checks: Check[] = [];
  const places = privatePlaces(project);
  // Backups and the jobs' launchers hold keys too, and a home folder may be a repository.
  for (const place of [...places, userFolder(env)].filter(exists)) {
    const tracked = await listFiles(place, env, '--cached');
    if (tracked.length === 0) continue;
    const untrack = `git -C ${shellQuote(dirname(place))} rm -rqf --cached ${shellQuote(basename(place))}`;
    const fix = `Run \`${untrack}\` and commit. Replace any key that was committed, since git's history keeps it.`;
    checks.push(warn(NAME, `Git tracks ${named(tracked, project)}, which may hold secrets.`, fix));
  }
  for (const [index, place] of places.entries()) {
    const seen = await listFiles(place, env, '--others', '--exclude-standard');
    if (seen.length === 0) continue;
    const [line, folder] = index === 0 ? ['*', place] : [`/${basename(place)}`, dirname(place)];
    const fix = `Run \`printf '\\n%s\\n' ${shellQuote(line)} >> ${shellQuote(join(folder, '.gitignore'))}\`.`;
    checks.push(warn(NAME, `Git does not ignore ${named(seen, project)}, which may hold secrets.`, fix));
  }
  return checks.length > 0 ? checks : [ok(NAME, 'Git neither tracks nor offers to add any file of .aweek/.')];
}
