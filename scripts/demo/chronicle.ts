// Writes made-up work into the demo project, with the transcript and the deliverable that a run would have left.
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Run, TranscriptEntry } from '../../src/core/outcome/run.ts';
import { newTask, type Task } from '../../src/core/task/task.ts';
import { DAY, SECOND, toIso, toMs } from '../../src/core/time/instant.ts';
import { localDate, parseLocalWallClock, weekAt } from '../../src/core/time/time.ts';
import { newTaskId } from '../../src/files/ids.ts';
import { rememberRun } from '../../src/memory/journal.ts';
import { readConfig } from '../../src/store/config.ts';
import type { Transaction } from '../../src/store/files.ts';
import { deliverablesDir } from '../../src/store/records/agents.ts';
import { removeRun, runsDuring, saveRun } from '../../src/store/records/runs.ts';
import { saveTasks } from '../../src/store/records/tasks.ts';
import { appendToTranscript } from '../../src/store/records/transcripts.ts';
import { CAST, type Job, type Member } from './cast.ts';
import { type MadeUpRun, pretendRun, roughly } from './made-up.ts';

export const MADE_UP = 'Made up for the demo: this run never happened.';

export function deliverableText({ title, result, file = [''] }: Job, footer: string): string {
  const points = file.slice(1).map((point) => `- ${point}`);
  return `# ${title}\n\n${result}\n\n${points.join('\n')}\n\n_${footer}_\n`;
}

export class Chronicle {
  readonly tx: Transaction;
  readonly now: number;
  readonly timeZone: string;
  private readonly recorded: Run[] = [];

  constructor(tx: Transaction, now: number) {
    this.tx = tx;
    this.now = now;
    this.timeZone = readConfig(tx).timeZone;
  }

  /** The instant at which the local day of `day` shows `clock`. */
  at(day: number, clock: string): number {
    return parseLocalWallClock(`${localDate(day, this.timeZone)}T${clock}`, this.timeZone);
  }

  /** An approved task for that time, not yet stored. */
  taskFor(member: Member, { title, prompt, verify }: Job, at: number, more: Partial<Task> = {}): Task {
    const week = weekAt(at, this.timeZone);
    const planned = toIso(Math.min(week.start - 2 * DAY, this.now));
    return newTask({
      id: newTaskId(),
      agent: member.slug,
      week: week.key,
      source: 'plan',
      title,
      prompt,
      objectiveId: member.goal[0],
      runAt: toIso(at),
      verify: verify ? { command: verify } : undefined,
      author: 'owner',
      createdAt: planned,
      approvedAt: planned,
      ...more,
    });
  }

  /** Stores the task as a run at that time would have left it. */
  record(member: Member, job: Job, before: Task, at: number, verdict?: MadeUpRun['verdict']): { task: Task; run: Run } {
    const { tx } = this;
    const done = pretendRun(before, {
      runner: readConfig(tx).runner,
      access: member.settings.access,
      model: member.model,
      startedAt: at + 2 * SECOND,
      tokens: roughly(job.size * 1000, `${job.title} ${at}`),
      summary: job.result,
      verdict,
    });
    const { run } = done;
    const transcript: TranscriptEntry[] = [
      { at: run.startedAt, type: 'note', text: MADE_UP },
      { at: run.startedAt, type: 'prompt', text: job.prompt },
      { at: run.startedAt, type: 'text', text: "I'll start from the project's own notes." },
      { at: run.startedAt, type: 'tool-call', id: 'read', tool: 'read', input: { filePath: 'README.md' } },
      { at: run.startedAt, type: 'tool-result', id: 'read', output: '# Larder', isError: false },
    ];
    if (job.file) {
      const path = join(deliverablesDir(tx, member.slug, before.id), job.file[0]);
      const input = { filePath: relative(tx.dir, path), content: deliverableText(job, MADE_UP) };
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, input.content);
      for (const dated of [path, dirname(path)]) utimesSync(dated, new Date(run.endedAt), new Date(run.endedAt));
      run.files = [input.filePath];
      transcript.push(
        { at: run.endedAt, type: 'tool-call', id: 'write', tool: 'write', input },
        { at: run.endedAt, type: 'tool-result', id: 'write', output: 'Wrote the file.', isError: false },
      );
    }
    transcript.push({ at: run.endedAt, type: 'text', text: job.result });
    for (const entry of transcript) appendToTranscript(tx, run, entry);
    saveTasks(tx, [done.task]);
    this.recorded.push(run);
    return done;
  }

  /** Runs are stored oldest first, so those that really ran today move behind the made-up ones. */
  close(): void {
    const { tx, now } = this;
    const real = CAST.flatMap(({ slug }) => runsDuring(tx, slug, { start: now - DAY, end: now + DAY }));
    for (const run of real) removeRun(tx, run);
    for (const run of this.recorded.sort((a, b) => toMs(a.startedAt) - toMs(b.startedAt))) {
      saveRun(tx, run);
      rememberRun(tx, run, toMs(run.endedAt ?? run.startedAt));
    }
    for (const run of real) saveRun(tx, run);
  }
}
