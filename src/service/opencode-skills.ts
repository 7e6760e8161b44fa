// OpenCode does not read a Claude Code plugin, so the same skills are copied into its own folder.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../files/environment.ts';
import { opencode } from '../runners/opencode/description.ts';
import { userFolder } from '../store/user-folder.ts';
import { buildIdOf } from './build-id.ts';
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

/** In OpenCode 2 a skill is no longer a slash command, so each gets a command file with the same text. */
function asCommand(skill: string): string {
  const [, head = '', body = skill] = /^---\r?\n([\s\S]*?\n)---([\s\S]*)/.exec(skill) ?? [];
  const description = /^description:.*$/m.exec(head)?.[0] ?? '';
  return `---\n${description}\n---\n\n${body.trim()}\n\n## What the user asked for\n\n$ARGUMENTS\n`;
}

export function installSkills(root: string, env: Environment, folder = opencode.skillsFolder(env)): Step {
  const before = installedSkills(env);
  const sources = readdirSync(join(root, 'skills')).filter((name) =>
    existsSync(join(root, 'skills', name, 'SKILL.md')),
  );
  const names = sources.map((source) => `aweek-${source}`);
  const commandFile = (name: string): string => join(dirname(folder), 'commands', `${name}.md`);
  const written = sources.flatMap((source) => {
    const name = `aweek-${source}`;
    const skill = forOpenCode(readFileSync(join(root, 'skills', source, 'SKILL.md'), 'utf8'), name);
    return [putFile(name, join(folder, name, 'SKILL.md'), skill), putFile(name, commandFile(name), asCommand(skill))];
  });
  const retired = (before?.names ?? []).filter((name) => !names.includes(name));
  const dropped = retired.flatMap((name) => [dropPath(name, join(folder, name)), dropPath(name, commandFile(name))]);
  const record: InstalledSkills = { build: buildIdOf(root), folder, names };
  putFile('record', recordOf(env), JSON.stringify(record));
  const fresh = written.every((step) => step.outcome === 'created');
  const outcome = fresh ? 'created' : changed(...written, ...dropped) ? 'updated' : 'skipped';
  return { name: 'OpenCode skills', outcome, path: folder };
}
