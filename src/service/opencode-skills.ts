// OpenCode does not read a Claude Code plugin, so the same skills are copied into its own folder.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../runners/runner.ts';
import { configHome } from '../store/home.ts';
import { buildIdOf } from './build-id.ts';
import { userFolder } from './places.ts';
import { changed, dropPath, putFile, type Step } from './steps.ts';

interface InstalledSkills {
  build: string;
  folder: string;
  /** Only these are ever removed: the owner may have an `aweek-…` skill of their own. */
  names: string[];
}

function recordOf(env: Environment): string {
  return join(userFolder(env), 'opencode-skills.json');
}

export function installedSkills(env: Environment): InstalledSkills | undefined {
  try {
    return JSON.parse(readFileSync(recordOf(env), 'utf8'));
  } catch {
    return undefined;
  }
}

/** OpenCode's skill names are flat and come from the front matter. */
function forOpenCode(skill: string, name: string): string {
  return skill
    .replace(
      /^---\r?\n([\s\S]*?\n)---/,
      (_, head: string) => `---\nname: ${name}\n${head.replace(/^name:.*\r?\n/m, '')}---`,
    )
    .replaceAll('/aweek:', '/aweek-');
}

export function installSkills(root: string, env: Environment, folder = join(configHome(env), 'opencode/skills')): Step {
  const before = installedSkills(env);
  const sources = readdirSync(join(root, 'skills')).filter((name) =>
    existsSync(join(root, 'skills', name, 'SKILL.md')),
  );
  const names = sources.map((source) => `aweek-${source}`);
  const written = sources.map((source) => {
    const name = `aweek-${source}`;
    const skill = readFileSync(join(root, 'skills', source, 'SKILL.md'), 'utf8');
    return putFile(name, join(folder, name, 'SKILL.md'), forOpenCode(skill, name));
  });
  const retired = (before?.names ?? []).filter((name) => !names.includes(name));
  const dropped = retired.map((name) => dropPath(name, join(folder, name)));
  const record: InstalledSkills = { build: buildIdOf(root), folder, names };
  putFile('record', recordOf(env), JSON.stringify(record));
  const fresh = written.every((step) => step.outcome === 'created');
  const outcome = fresh ? 'created' : changed(...written, ...dropped) ? 'updated' : 'skipped';
  return { name: 'OpenCode skills', outcome, path: folder };
}
