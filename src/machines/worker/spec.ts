// The spec that a machine runs: home's order, with this machine's folders, environment and ceiling.

import { join } from 'node:path';
import type { Access } from '../../core/fields.ts';
import { type Mask, outsideOwnFields } from '../../core/secrets/mask.ts';
import { escapeRegExp } from '../../core/text/text.ts';
import type { Environment } from '../../files/environment.ts';
import { fileAt } from '../../git/commits.ts';
import { inheritedEnv, runVariables } from '../../run/inherited-env.ts';
import type { RunSpec } from '../../run/spec.ts';
import { RUNNERS } from '../../runners/descriptions.ts';
import { withinCeiling } from '../../runners/policy/ceiling.ts';
import type { Bounds } from '../../runners/runner.ts';
import { leftBehind } from '../../service/left-behind.ts';
import type { Order } from '../protocol.ts';
import { readMachineEnv } from './env-files.ts';
import type { Mirror } from './mirror.ts';

export interface Settings {
  name: string;
  folder: string;
  maxAccess: Access;
  slots: number;
  env: Environment;
}

const NO_REPOSITORY =
  'You are on another machine than the project, and have none of its files. Only what you save in the deliverables folder reaches the owner.';
const ONLY_COMMITTED = 'You are on another machine than the project, and have only the files that are committed to it.';

/** Rewrites each path at or below one folder, in any text of a value. */
export function relocation(from: string, to: string): Mask {
  const pattern = new RegExp(String.raw`(?<![\w./-])${escapeRegExp(from)}(?![\w-])`, 'g');
  return outsideOwnFields((text) => text.replace(pattern, () => to));
}

/** A sealed run's CLI reads none of the project's settings, and so none of its instructions either. */
async function instructionsIn({ repository }: Mirror, { runner, code }: Order): Promise<string | undefined> {
  for (const name of code ? RUNNERS[runner].instructions : []) {
    const text = await fileAt(repository, 'HEAD', `./${name}`);
    if (text) return `## The project's instructions (${name})\n${text}`;
  }
  return undefined;
}

export async function specOf(
  order: Order,
  { taskId, mirror, deliverablesDir }: { taskId: string; mirror: Mirror; deliverablesDir: string },
  settings: Settings,
): Promise<RunSpec> {
  const { projectDir, projectId, env: gitEnv } = mirror.repository;
  const { id, agent: slug, runner, model, webSearch, limitsSec, worktree } = order;
  const { script, gate, check } = relocation(
    order.homeDir,
    projectDir,
  )({ script: order.script, gate: order.gate, check: order.check });
  // Field by field, since an order may hold others, and those must not reach the run.
  const { access, allow, deny, toolLimits, ask, decisions, readPaths, sandbox } = order.bounds;
  const asked: Bounds = {
    access,
    allow,
    deny,
    toolLimits,
    ask,
    decisions,
    readPaths,
    sandbox,
    projectDir,
    deliverablesDir,
  };
  const bounds = withinCeiling(asked, settings.maxAccess);
  const own = readMachineEnv(settings.folder, slug);
  const env = { ...inheritedEnv(settings.env), ...own, ...runVariables({ id, taskId }, projectDir, deliverablesDir) };
  const instructions = bounds.sealed && (await instructionsIn(mirror, order));
  // Whatever is in its deliverables folder is the task's own work, though it has been copied since.
  const ownFiles = (check?.files ?? []).map((file) => [join(deliverablesDir, file).replace(/\/$/, ''), '']);
  return {
    id,
    runner,
    projectDir,
    env,
    limitsSec,
    gate,
    isElsewhere: true,
    agent: {
      identity: { slug, systemPrompt: [order.systemPrompt, instructions].filter(Boolean).join('\n\n') },
      banner: order.banner,
      keyless: leftBehind(settings.folder, 'work', runner, env).keyless,
      ownVariables: Object.keys(own),
      model,
      webSearch,
      bounds,
    },
    script: {
      ...script,
      closing: [script.closing, order.code ? ONLY_COMMITTED : NO_REPOSITORY].filter(Boolean).join('\n'),
    },
    check: check && {
      files: check.files,
      isRevision: check.isRevision,
      filesBefore: { ...check.filesBefore, ...Object.fromEntries(ownFiles) },
      deliverablesDir,
    },
    worktree: worktree && {
      projectId,
      agent: slug,
      taskId,
      env: gitEnv,
      subject: worktree.subject,
      outputs: worktree.outputs,
      keepsWork: worktree.keepsWork,
      setup: worktree.setup,
      mergesBase: worktree.mergesBase,
      start: { base: worktree.base?.name, commit: worktree.start },
    },
  };
}
