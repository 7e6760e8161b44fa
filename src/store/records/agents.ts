import { Agent } from '../../core/agent.ts';
import { AweekError, FileError, invalidInput } from '../../core/errors.ts';
import { Slug } from '../../core/fields.ts';
import { didYouMean, validate } from '../../core/validate.ts';
import type { Files, Transaction } from '../files.ts';

/** A file that kept something from being read. */
export interface Issue {
  file: string;
  message: string;
  agent?: string;
}

/** The folder of an agent's data, relative to `.aweek/`. */
export function agentFolder(slug: string): string {
  return `agents/${validate(Slug, slug, (flaw) => invalidInput(flaw, 'Name an agent by its slug: see `aweek summary`.'))}`;
}

export function agentSlugs(files: Files): string[] {
  return files.list('agents', '.json');
}

export function findAgent(files: Files, slug: string): Agent | undefined {
  const path = `${agentFolder(slug)}.json`;
  const agent = files.read(path, Agent);
  if (agent && agent.slug !== slug)
    throw new FileError(files.path(path), `its "slug" is "${agent.slug}", which is not the file's name.`);
  return agent;
}

export function readAgent(files: Files, slug: string): Agent {
  const agent = findAgent(files, slug);
  if (agent) return agent;
  const message = `There is no agent "${slug}".${didYouMean(slug, agentSlugs(files))}`;
  throw new AweekError('EUNKNOWN_AGENT', message, 'See the team with `aweek summary`, or hire one with `aweek hire`.');
}

export function writeAgent(tx: Transaction, agent: Agent): void {
  tx.write(`${agentFolder(agent.slug)}.json`, Agent, agent);
}

/** Reads something of every agent. One unreadable file costs its own agent's result, and is reported instead. */
export function mapAgents<Result>(
  files: Files,
  read: (agent: Agent) => Result,
): { results: Result[]; issues: Issue[] } {
  const results: Result[] = [];
  const issues: Issue[] = [];
  for (const slug of agentSlugs(files)) {
    try {
      const agent = findAgent(files, slug);
      if (agent) results.push(read(agent));
    } catch (error) {
      if (!(error instanceof AweekError)) throw error;
      if (error instanceof FileError) issues.push({ file: error.file, message: error.message, agent: slug });
      else
        issues.push({
          file: files.path(`agents/${slug}.json`),
          message: `${files.path(`agents/${slug}.json`)}: ${error.message}`,
        });
    }
  }
  return { results, issues };
}

/** The agent's `plan.md`, whole. */
export function readStrategy(files: Files, slug: string): string {
  return files.readText(`${agentFolder(slug)}/plan.md`) ?? '';
}

export function writeStrategy(tx: Transaction, slug: string, text: string): void {
  tx.writeText(`${agentFolder(slug)}/plan.md`, text);
}

/** Where a task leaves its deliverables, as an absolute path. */
export function deliverablesDir(files: Files, slug: string, taskId = ''): string {
  return files.path(`${agentFolder(slug)}/artifacts${taskId && `/${taskId}`}`);
}
