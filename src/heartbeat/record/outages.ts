// What one run's ending says about its account, and so about the other tasks that share it.

import type { Run } from '../../core/outcome/run.ts';
import {
  type Account,
  modelKey,
  type OutageCause,
  sameWording,
  type Witness,
  workOf,
} from '../../core/schedule/outage.ts';
import { advance } from '../../core/task/task-life.ts';
import { clip } from '../../core/text/text.ts';
import { toIso, toMs } from '../../core/time/instant.ts';
import { formatLocal } from '../../core/time/time.ts';
import { describeOutage } from '../../runners/outages.ts';
import { readConfig } from '../../store/config.ts';
import type { Transaction } from '../../store/files.ts';
import { findAccount, saveAccount } from '../../store/records/accounts.ts';
import { notify } from '../../store/records/notifications.ts';
import { saveTasks, searchTask, skippedAfter } from '../../store/records/tasks.ts';
import type { Job } from '../job.ts';

const MAX_PROBES_KEPT = 50;
const MAX_MESSAGE = 1000;

/** The account and the model that a run used. */
export interface Payer {
  account: string;
  model?: string;
}

export interface FoundOutage extends Payer {
  cause: OutageCause;
  message: string;
  resetsAt?: string;
  ofModel?: boolean;
  /** Other tasks that have already hit it. */
  witnesses?: Witness[];
}

export interface FoundRefusal extends Payer {
  message: string;
  /** Whether the model had answered earlier in the run. */
  answered: boolean;
}

const accountAt = (tx: Transaction, key: string, { runner, machine }: Run): Account =>
  findAccount(tx, key) ?? { key, runner, machine };

const witnessOf = ({ agent, taskId, routineId }: Run): Witness => ({ agent, taskId, routineId });

export function beginOutage(tx: Transaction, run: Run, found: FoundOutage, now: number): void {
  const { cause, resetsAt } = found;
  const message = clip(found.message, MAX_MESSAGE);
  const account = accountAt(tx, found.ofModel ? modelKey(found) : found.account, run);
  const since = account.outage?.since ?? toIso(now);
  const probes = [...(account.outage?.probes ?? found.witnesses ?? []), witnessOf(run)].slice(-MAX_PROBES_KEPT);
  const { reason, mend } = describeOutage(run.runner, cause, run.machine);
  saveAccount(tx, { ...account, outage: { cause, message, reason, mend, since, resetsAt, mayProbe: false, probes } });
  const when = resetsAt ? formatLocal(resetsAt, readConfig(tx).timeZone) : 'on each heartbeat';
  const whose = found.ofModel ? `Tasks on ${found.model ?? 'its default model'}` : 'Its tasks';
  const body = `${message}\n${whose} wait and spend no attempts. aweek tries again ${when}.`;
  const key = `outage:${account.key}:${since}:${cause}`;
  notify(tx, { key, kind: 'outage', title: reason.replace(/\.$/, ''), body, mend }, now);
}

/** The model has answered, which ends any outage that began before this run did. */
export function endOutages(tx: Transaction, job: Job): void {
  const endedRefusal = [job.account, modelKey(job)].map((key) => {
    const account = findAccount(tx, key);
    if (!account?.outage || toMs(account.outage.since) > toMs(job.run.startedAt)) return false;
    saveAccount(tx, { ...account, outage: undefined });
    return account.outage.cause === 'refused';
  });
  const account = findAccount(tx, job.account);
  if (!account?.refusal || account.refusal.disproved) return;
  saveAccount(tx, {
    ...account,
    refusal: endedRefusal.includes(true) ? { ...account.refusal, disproved: true } : undefined,
  });
}

/**
 * A single refusal is blamed on its task. If another task gets the same refusal before any model step, with no answer
 * in between, the account is at fault: that is an outage, and the first task is reopened to wait with the rest.
 */
export function outageBehind(tx: Transaction, run: Run, found: FoundRefusal, now: number): FoundOutage | undefined {
  const account = accountAt(tx, found.account, run);
  const message = clip(found.message, MAX_MESSAGE);
  const witness = { ...witnessOf(run), model: found.model };
  const known = account.refusal && sameWording(account.refusal.message, message) ? account.refusal : undefined;
  const others = known?.witnesses.filter((each) => workOf(each) !== workOf(run)) ?? [];
  // The model has answered others since, so this task's refusal is its own.
  if (known?.disproved && others.length < known.witnesses.length) return undefined;
  const isOutage = !known?.disproved && others.length > 0 && !found.answered;
  const witnesses = [...(isOutage ? others : []), witness].slice(-MAX_PROBES_KEPT);
  saveAccount(tx, { ...account, refusal: { message, witnesses } });
  if (!isOutage) return undefined;
  for (const other of others) reopen(tx, other, now);
  return { ...found, cause: 'refused', witnesses: others, ofModel: others.every(({ model }) => model === found.model) };
}

function reopen(tx: Transaction, { taskId, agent }: Witness, now: number): void {
  const task = searchTask(tx, taskId, agent);
  if (typeof task === 'string' || task.status !== 'failed' || task.cause !== 'api-error') return;
  saveTasks(
    tx,
    [task, ...skippedAfter(tx, task)].map((each) => advance(each, { type: 'await-outage' }, now)),
  );
}
