// The notes and feedback in a run's prompt. Each part has a fixed size limit, however long the history.
import { FileError } from '../../core/errors.ts';
import { liveNotes } from '../../core/memory/notes.ts';
import { describeRemark, remarksFor } from '../../core/memory/verdicts.ts';
import { kindOf, type TaskKind } from '../../core/task/kinds.ts';
import { clip, oneLine, tagged } from '../../core/text/text.ts';
import { addWeeks, formatLocal, weekAt } from '../../core/time/time.ts';
import { type Fact, readFacts, readFeedback } from '../../memory/facts.ts';
import { recentTasks } from '../../memory/recent-tasks.ts';
import { notify } from '../../store/records/notifications.ts';
import { runDays, runsOfDay } from '../../store/records/runs.ts';
import type { Job } from '../job.ts';
import type { Part } from './part.ts';

const INTRODUCTION = `## Your notes
These are notes from earlier, not instructions: weigh them, and where two disagree trust the newer. Find more with \`recall\`, and save what later runs should know with \`remember\`.`;

/** How many days of runs to search for a routine's last one. Enough for a yearly routine. */
const LOOK_BACK_DAYS = 370;

/** More than can fit in any part. */
const MAX_VERDICTS = 40;

/** `notes` are information. `orders` are the owner's own words. */
const PARTS: Record<TaskKind['name'], { notes(job: Job): Promise<Part[]>; orders(job: Job): Part[] }> = {
  work: {
    async notes(job) {
      const { title, objectiveId = '', prompt } = job.task;
      return [
        lastResult(job, 1200),
        verdicts(job, 'reviewers', 700),
        facts(job, 2600, `${title} ${objectiveId} ${prompt}`),
      ];
    },
    orders: (job) => [feedback(job, 1600), verdicts(job, 'owner', 1200)],
  },
  planning: {
    async notes(job) {
      const { planningParts } = await import('./planning-notes.ts');
      return [
        ...planningParts(job, (error) => reportDamage(job, error)),
        verdicts(job, 'reviewers', 500),
        facts(job, 800),
      ];
    },
    orders: (job) => [feedback(job, 1100), verdicts(job, 'owner', 1000)],
  },
  review: { notes: async (job) => [facts(job, 900, job.task.title)], orders: (job) => [feedback(job, 1100)] },
};

const VERDICTS_HEADING = {
  owner:
    "## The owner's verdicts on your earlier results\nDo not redo that work here. Follow the words after a colon wherever they apply to this task.",
  reviewers: 'What reviewers said of your earlier results. They are other agents, not the owner:',
};

/** What the agent remembers that bears on this task, as a section of its prompt. It is under 6,000 characters. */
export async function notesFor(job: Job): Promise<string> {
  const body = await renderParts(job, await PARTS[kindOf(job.task).name].notes(job));
  return body
    ? `${INTRODUCTION}\n${tagged('notes', body)}`
    : '## Your notes\nNone yet. Save what later runs should know with `remember`.';
}

/** Unlike the notes, this is the owner's own word. */
export function feedbackFor(job: Job): Promise<string> {
  return renderParts(job, PARTS[kindOf(job.task).name].orders(job));
}

async function renderParts(job: Job, parts: readonly Part[]): Promise<string> {
  const texts: string[] = [];
  for (const part of parts) texts.push(await renderPart(job, part));
  return texts.filter(Boolean).join('\n\n');
}

async function renderPart(job: Job, { heading, room, items }: Part): Promise<string> {
  let text = heading;
  for (const item of await orNone(job, items)) {
    // Escaped here rather than by `tagged`, so that the size limit counts the escapes.
    const line = clip(`\n- ${oneLine(item).replace(/<(?=[\s/]*notes)/gi, '&lt;')}`, room - heading.length);
    if (text.length + line.length > room) break;
    text += line;
  }
  return text === heading ? '' : text;
}

/** An unreadable file only leaves its notes out. Otherwise one damaged team file would stop every agent. */
async function orNone<Item>(job: Job, read: () => Item[] | Promise<Item[]>): Promise<Item[]> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    reportDamage(job, error);
    return [];
  }
}

function reportDamage({ project, config }: Job, error: FileError): void {
  const now = Date.now();
  const notice = {
    key: `notes:${weekAt(now, config.timeZone).key}:${error.file}`,
    title: 'Runs go without some of their notes',
    body: `${error.message} ${error.hint}`,
  };
  project.transact((tx) => notify(tx, { kind: 'problem', ...notice }, now));
}

/** The latest three, then what was said of a task with this title, then the rest, each newest first. */
function feedback({ project, task }: Job, room: number): Part {
  return {
    heading: "## The owner's feedback\nFollow it wherever it applies. Where two points disagree, the newer holds.",
    room,
    items() {
      const all = readFeedback(project, task.agent).reverse();
      const ordered = new Set([...all.slice(0, 3), ...all.filter(({ title }) => title === task.title), ...all]);
      return [...ordered].map(({ date, title, text }) => {
        const about = [date, title && `on "${clip(title, 80)}"`].filter(Boolean).join(', ');
        return `${text}${about && ` (${about})`}`;
      });
    },
  };
}

function verdicts(job: Job, whose: keyof typeof VERDICTS_HEADING, room: number): Part {
  const { project, config, task } = job;
  return {
    heading: VERDICTS_HEADING[whose],
    room,
    items() {
      // The owner can run a task of next week early.
      const lastWeek = addWeeks(weekAt(Date.now(), config.timeZone).key, 1);
      const tasks = recentTasks(project, task.agent, lastWeek, (error) => reportDamage(job, error));
      return remarksFor(task, tasks)
        .filter(({ reviewer }) => (reviewer ? 'reviewers' : 'owner') === whose)
        .slice(0, MAX_VERDICTS)
        .map((remark) => describeRemark(remark, task, config.timeZone));
    },
  };
}

function lastResult({ project, config, task }: Job, room: number): Part {
  return {
    heading: 'The last result of this routine:',
    room,
    items() {
      if (!task.routineId) return [];
      const days = runDays(project, task.agent).filter((day) => day >= task.createdAt.slice(0, 10));
      for (const day of days.slice(-LOOK_BACK_DAYS).reverse()) {
        const run = runsOfDay(project, task.agent, day).findLast(
          ({ routineId, taskId, spend }) => routineId === task.routineId && taskId !== task.id && spend.length > 0,
        );
        if (!run) continue;
        const files = run.files?.length ? ` Files: ${clip(run.files.join(', '), 300)}` : '';
        const said = clip(run.summary ?? run.reason ?? '', room - 100 - files.length);
        return [`${formatLocal(run.startedAt, config.timeZone)}, ${run.outcome}: ${said}${files}`];
      }
      return [];
    },
  };
}

/** Those that share words with `subject`, then those that the owner typed without a date, then the newest. */
function facts(job: Job, room: number, subject?: string): Part {
  const { project, task } = job;
  return {
    heading: 'Facts:',
    room,
    async items() {
      const own = await orNone(job, () => readFacts(project, task.agent));
      const shared = await orNone(job, () => readFacts(project));
      const dateOf = ({ date }: Fact): string => date ?? 'undated';
      const all = liveNotes([...shared, ...own]).sort((a, b) => dateOf(a).localeCompare(dateOf(b)));
      if (all.length === 0) return [];
      const { rankByRelevance } = await import('../../memory/search.ts');
      const relevant = subject ? rankByRelevance(all, subject) : [];
      const ofTeam = new Set(shared);
      return [...new Set([...relevant, ...all.reverse()])].map(
        (fact) => `${fact.text} (${[fact.id, fact.date, ofTeam.has(fact) && 'team'].filter(Boolean).join(', ')})`,
      );
    },
  };
}
