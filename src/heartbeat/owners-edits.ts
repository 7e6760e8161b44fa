// When the owner last changed a file in the checkout, for the agents that hold off while they do.
import { join } from 'node:path';
import { sandboxOf } from '../core/access/reach.ts';
import type { Agent } from '../core/agent.ts';
import type { Run } from '../core/outcome/run.ts';
import { MINUTE, SECOND, toMs } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { statsOf, walk } from '../files/walk.ts';
import { entriesOf, git, unlessRefused } from '../git/git.ts';
import { readConfig } from '../store/config.ts';
import type { Project } from '../store/project.ts';
import { mapAgents } from '../store/records/agents.ts';
import { runsDuring } from '../store/records/runs.ts';
import { readOwnersLastEdit, writeOwnersLastEdit } from '../store/records/time-off.ts';

/** File times and the clock need not agree to the millisecond. */
const SLACK = SECOND;

/** What git ignores is left out, since a build or a server writes there by itself. */
async function filesOfCheckout({ dir }: Project, env: Environment): Promise<string[]> {
  const listed = await unlessRefused(git(dir, { env }, 'ls-files', '-z', '--cached', '--others', '--exclude-standard'));
  if (listed !== undefined) return entriesOf(listed);
  const { entries } = walk(dir, '', { skip: (name) => name.startsWith('.') || name === 'node_modules' });
  return entries.map(({ path }) => path);
}

/** It takes time, so it is done before the decision and outside its lock. */
export async function noteOwnersEdits(project: Project, env: Environment, minutes: number): Promise<void> {
  const config = readConfig(project);
  const paths = await filesOfCheckout(project, env);
  const now = Date.now();
  const recent = { start: now - minutes * MINUTE, end: now + SLACK };
  const { results } = mapAgents(project, (agent) =>
    runsDuring(project, agent.slug, recent).map((run) => ({ run, agent })),
  );
  const runs = results.flat().filter(({ run }) => run.access !== 'read' && !run.worktree);

  /** A run that can use commands may have written any file, so for it only the time is compared. */
  const mayHaveWritten = ({ run, agent }: { run: Run; agent: Agent }, path: string, at: number): boolean => {
    const isDuring = at >= toMs(run.startedAt) - SLACK && (!run.endedAt || at <= toMs(run.endedAt));
    const usesCommands =
      run.access === 'shell' || Boolean(agent.allow?.length) || sandboxOf(agent, config) !== undefined;
    return isDuring && (usesCommands || run.check !== undefined || !run.files || run.files.includes(path));
  };
  let last = readOwnersLastEdit(project) ?? 0;
  const known = last;
  if (last > recent.end) last = 0;
  for (const path of paths) {
    const stats = statsOf(join(project.dir, path));
    const at = stats?.isFile() ? Math.floor(stats.mtimeMs) : 0;
    if (at > Math.max(last, recent.start) && at <= recent.end && !runs.some((each) => mayHaveWritten(each, path, at)))
      last = at;
  }
  if (last !== known) await project.transactWhenFree((tx) => writeOwnersLastEdit(tx, last));
}
