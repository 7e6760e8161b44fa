// One project at a glance. It may be another's to write at this moment, so it is never migrated, locked or written to.

import { spendOf } from '../../core/budget/budget.ts';
import type { Spend } from '../../core/budget/usage.ts';
import { describeError, FileError } from '../../core/errors.ts';
import { shellQuote } from '../../core/text/text.ts';
import { exists } from '../../files/text-file.ts';
import { readConfig } from '../../store/config.ts';
import { addressOf, findLink } from '../../store/links.ts';
import { Project } from '../../store/project.ts';
import { agentSlugs } from '../../store/records/agents.ts';
import { readBudgetWeek } from '../../store/records/budget-week.ts';
import { findFormerAgent } from '../../store/records/former-agents.ts';
import { runsDuring } from '../../store/records/runs.ts';
import { spenderSlugs } from '../../store/records/spend.ts';
import { type InboxItem, readInbox } from '../inbox/operations.ts';
import type { Context } from '../operation.ts';
import { wasTornDown } from '../setup/backups-left.ts';
import { readRoster } from '../summary/roster.ts';

export interface Overview {
  dir: string;
  state: 'ok' | 'damaged' | 'missing' | 'newer';
  agents?: number;
  /** How many of each kind of item its inbox holds. */
  waiting?: Partial<Record<InboxItem['kind'], number>>;
  /** In the project's own week. With `partial`, a record could not be read, so it may be more. */
  spend?: Spend & { partial: boolean };
  reason?: string;
  mend?: string;
}

const doctorFor = (dir: string): string => `aweek doctor --project-dir ${shellQuote(dir)}`;

function readSpend(project: Project, timeZone: string, now: number): { spend: Spend; unreadable?: FileError } {
  let unreadable: FileError | undefined;
  const week = readBudgetWeek(project, timeZone, now);
  const records = spenderSlugs(project).flatMap((slug) => {
    try {
      const former = findFormerAgent(project, slug);
      return [...(former ? [former] : []), ...runsDuring(project, slug, week)];
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      unreadable ??= error;
      return [];
    }
  });
  return { spend: spendOf(records, week), unreadable };
}

/** Never rejects: whatever is wrong with the project goes into its own overview. One that was torn down has none. */
export async function overviewOf(
  dir: string,
  { env, now }: Pick<Context, 'env' | 'now'>,
): Promise<Overview | undefined> {
  try {
    const link = findLink(dir, env);
    if (link) return { dir, state: 'missing', reason: `Its team lives on ${addressOf(link)}.` };
    const project = new Project(dir);
    const context = { project, config: readConfig(project), env, now };
    const roster = readRoster({
      ...context,
      get run(): never {
        throw new Error('No run lists projects.');
      },
    });
    // To see whether a change was merged by hand, git writes objects to the repository. So it is put out of reach.
    const inbox = await readInbox({ ...context, env: { ...env, PATH: '/dev/null' } }, roster.agents);
    const waiting: Overview['waiting'] = {};
    for (const { kind } of inbox.items) waiting[kind] = (waiting[kind] ?? 0) + 1;
    const { spend, unreadable } = readSpend(project, context.config.timeZone, now);
    const reason = (unreadable ?? roster.issues[0] ?? inbox.issues[0])?.message;
    return {
      dir,
      state: reason ? 'damaged' : 'ok',
      agents: agentSlugs(project).length,
      waiting,
      spend: { ...spend, partial: unreadable !== undefined },
      ...(reason && { reason, mend: doctorFor(dir) }),
    };
  } catch (error) {
    const { code, message, hint } = describeError(error);
    if (code === 'ENEWER_FORMAT') return { dir, state: 'newer', reason: `${message} ${hint}` };
    if (code !== 'ENOT_SET_UP') return { dir, state: 'damaged', reason: message, mend: doctorFor(dir) };
    if (!exists(new Project(dir).dataDir) && wasTornDown(dir, env)) return undefined;
    const reason =
      'It was moved or removed. A moved project is listed in its new place after its next heartbeat or change.';
    return { dir, state: 'missing', reason };
  }
}
