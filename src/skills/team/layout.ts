// A team as a folder of text files, and back.
import type { Static, TObject } from '@sinclair/typebox';
import { AweekError, FileError } from '../../core/errors.ts';
import { Slug } from '../../core/fields.ts';
import { BadLine, readFields, readFrontMatter } from '../../core/team/read-fields.ts';
import { fileNameOf, ownerOf } from '../../core/team/team.ts';
import { writeFields, writeFrontMatter } from '../../core/team/write-fields.ts';
import { conforms, validate } from '../../core/validate.ts';
import {
  AgentFile,
  LOCAL_SETTINGS,
  RoutineFile,
  SettingsFile,
  type TeamAgent,
  type TeamRoutine,
  type TeamSettings,
  type WholeTeam,
} from './schemas.ts';

/** By path inside the team's folder. */
export type Texts = ReadonlyMap<string, string>;

export const SETTINGS_PATH = 'settings.yaml';
export const README_PATH = 'README.md';
export const agentPath = (slug: string): string => `agents/${slug}/agent.md`;
export const strategyPath = (slug: string): string => `agents/${slug}/plan.md`;
export const routinePath = (name: string): string => `agents/${ownerOf(name)}/routines/${fileNameOf(name)}.md`;

const IN_AGENT = /^agents\/([^/]+)\/(?:(agent|plan)|routines\/([^/]+))\.md$/;
const FIX = 'Fix the file. Nothing was changed.';

export const isTeamFile = (path: string): boolean => path === SETTINGS_PATH || IN_AGENT.test(path);

/** Whatever `work` refuses is reported as a flaw of that file. */
export function blaming<Result>(file: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const isRefusal = error instanceof BadLine || (error instanceof AweekError && !(error instanceof FileError));
    throw isRefusal ? new FileError(file, error.message, error.hint) : error;
  }
}

export function textsOf({ settings, agents, routines }: WholeTeam): Texts {
  const texts = new Map<string, string>();
  if (settings) texts.set(SETTINGS_PATH, writeFields(settings));
  for (const [slug, { prompt, strategy, ...fields }] of agents) {
    texts.set(agentPath(slug), writeFrontMatter(fields, prompt));
    if (strategy !== undefined) texts.set(strategyPath(slug), strategy);
  }
  for (const [name, { prompt, ...fields }] of routines) {
    const after = fields.after?.map((other) => (ownerOf(other) === ownerOf(name) ? fileNameOf(other) : other));
    texts.set(routinePath(name), writeFrontMatter({ ...fields, after }, prompt));
  }
  return texts;
}

function readMarkdown<Schema extends TObject>(
  file: string,
  text: string,
  schema: Schema,
): Static<Schema> & { prompt: string } {
  const { fields, body } = blaming(file, () => readFrontMatter(text, schema));
  if (!body) throw new FileError(file, 'holds no prompt.', 'Write the prompt below the second line of ---.');
  return { ...validate(schema, fields, (flaw) => new FileError(file, flaw, FIX)), prompt: body };
}

function readSettings(file: string, text: string): TeamSettings {
  const fields = blaming(file, () => readFields(text, SettingsFile));
  const local = LOCAL_SETTINGS.find((name) => name in fields);
  if (local)
    throw new FileError(file, `"${local}" stays on each machine.`, `Remove it, and use \`aweek config ${local}\`.`);
  return validate(SettingsFile, fields, (flaw) => new FileError(file, flaw, FIX));
}

/** `folder` is for messages. The first flaw in any file is thrown. */
export function teamOf(texts: Texts, folder: string): WholeTeam {
  const agents = new Map<string, TeamAgent>();
  const routines = new Map<string, TeamRoutine>();
  for (const [path, text] of texts) {
    const [, slug, kind, name] = IN_AGENT.exec(path) ?? [];
    if (!slug) continue;
    const file = `${folder}/${path}`;
    const misnamed = [slug, name ?? slug].find((each): boolean => !conforms(Slug, each));
    if (misnamed) throw new FileError(file, `the name "${misnamed}" must be ${Slug.expected}.`, 'Rename it.');
    if (!texts.has(agentPath(slug)))
      throw new FileError(`${folder}/${agentPath(slug)}`, 'is missing.', 'Every folder in agents/ needs one.');
    if (kind === 'agent')
      agents.set(slug, { ...readMarkdown(file, text, AgentFile), strategy: texts.get(strategyPath(slug)) });
    if (!name) continue;
    const routine = readMarkdown(file, text, RoutineFile);
    const after = routine.after?.map((other) =>
      (other.includes('/') ? other : `${slug}/${other}`).replace(/\.md$/, ''),
    );
    routines.set(`${slug}/${name}`, { ...routine, after });
  }
  const settings = texts.get(SETTINGS_PATH);
  return {
    settings: settings === undefined ? undefined : readSettings(`${folder}/${SETTINGS_PATH}`, settings),
    agents,
    routines,
  };
}
