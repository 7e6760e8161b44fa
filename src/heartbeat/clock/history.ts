// Redates records that were written while the clock ran ahead. Their spend belongs to this week, and they must not sort
// as the newest until that future day comes.
import { dayOfRun, type Run, runId } from '../../core/outcome/run.ts';
import { FAR } from '../../core/schedule/clock.ts';
import { DAY, toIso, toMs } from '../../core/time/instant.ts';
import { localDate } from '../../core/time/time.ts';
import { redateJournals } from '../../memory/journal.ts';
import { readConfig } from '../../store/config.ts';
import type { Transaction } from '../../store/files.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { updateLastTick } from '../../store/records/heartbeat.ts';
import { readNotifications, removeNotification, saveNotification } from '../../store/records/notifications.ts';
import { removeRun, runDays, runsOfDay, saveRun } from '../../store/records/runs.ts';
import { redateTurns } from '../../store/records/slack-usage.ts';
import { findTask, saveTasks } from '../../store/records/tasks.ts';
import { renameTranscript } from '../../store/records/transcripts.ts';

const RUN_ID = /run-\d{8}T\d{6}-\w+/g;

/** Looks at the runs from `since` on, and returns how many of them were dated ahead. */
export function redateHistory(tx: Transaction, since: number, now: number): number {
  const { timeZone } = readConfig(tx);
  const isFar = (instant = ''): boolean => toMs(instant) > now + FAR;
  const clamp = (instant: string): string => (isFar(instant) ? toIso(now) : instant);
  const newIds = new Map<string, string>();
  const rename = (id: string): string => newIds.get(id) ?? id;
  const firstDay = toIso(since - DAY).slice(0, 10);

  const found = mapAgents(tx, ({ slug }) => {
    const runs = runDays(tx, slug)
      .flatMap((day) => (day >= firstDay ? runsOfDay(tx, slug, day) : []))
      .filter(({ startedAt, endedAt, spend }) => [startedAt, endedAt, ...spend.map(({ at }) => at)].some(isFar));
    // A worker knows its run by the id, so a run under way is left for a later tick.
    for (const run of runs.filter(({ outcome }) => outcome)) newIds.set(run.id, redateRun(tx, run, clamp));
    const withNewIds = (text: string): string => text.replace(RUN_ID, rename);
    redateJournals(tx, slug, localDate(now + FAR, timeZone), localDate(now, timeZone), withNewIds);
    return runs;
  }).results.flat();
  updateLastTick(tx, { awaitsRun: found.some(({ outcome }) => !outcome) || undefined });

  for (const notification of readNotifications(tx).filter(({ createdAt }) => isFar(createdAt))) {
    // With a new id, it does not suppress the real digest or warning when that day comes.
    const { id, runId } = notification;
    removeNotification(tx, id);
    saveNotification(tx, { ...notification, id: `${id}-early`, runId: runId && rename(runId), createdAt: toIso(now) });
  }
  redateTurns(tx, clamp);
  return found.length;
}

/** Returns the run's id, which tells the day of its record and so changes with it. */
function redateRun(tx: Transaction, run: Run, clamp: (instant: string) => string): string {
  const startedAt = clamp(run.startedAt);
  const id = startedAt === run.startedAt ? run.id : runId(toMs(startedAt), run.id.slice(run.id.lastIndexOf('-') + 1));
  const spend = run.spend.map((charge) => ({ ...charge, at: clamp(charge.at) }));
  const endedAt = id === run.id ? run.endedAt && clamp(run.endedAt) : startedAt;
  saveRun(tx, { ...run, id, startedAt, endedAt, spend });
  if (dayOfRun(id) === dayOfRun(run.id)) return id;
  removeRun(tx, run);
  renameTranscript(tx, run, { ...run, id });
  const task = findTask(tx, run.taskId, run.agent);
  if (task) saveTasks(tx, [{ ...task, runs: task.runs.map((each) => (each === run.id ? id : each)) }]);
  return id;
}
