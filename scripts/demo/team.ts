// The demo project: a team that is hired for real, and a past that is made up.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { upcomingTasks } from '../../src/core/recurrence/routine.ts';
import { DAY, HOUR, toIso } from '../../src/core/time/instant.ts';
import { addWeeks, localDate, WEEKDAYS, weekAt, weekSpan } from '../../src/core/time/time.ts';
import type { Environment } from '../../src/files/environment.ts';
import { addFact } from '../../src/memory/facts.ts';
import { createAweek } from '../../src/skills/registry.ts';
import { addRoutine } from '../../src/skills/routines/changes.ts';
import { Project } from '../../src/store/project.ts';
import { readAgent, writeAgent } from '../../src/store/records/agents.ts';
import { notify, readOutbox, removeOutboxEntry } from '../../src/store/records/notifications.ts';
import { storeRoutine } from '../../src/store/records/routines.ts';
import { readWeek, saveTasks, writeWeek } from '../../src/store/records/tasks.ts';
import { CAST, type Member, onTopic } from './cast.ts';
import { Chronicle } from './chronicle.ts';
import { addDelegation, addFailure, addQuestion } from './stories.ts';

export interface DemoPlace {
  /** An empty folder, or a project without agents. */
  dir: string;
  env: Environment;
  now?: number;
}

export const PAST_WEEKS = 7;

const PROJECT_FILES = {
  'README.md': "# Larder\n\nAn invented meal-planning app, which aweek's demo team looks after.\n",
  'test.sh': 'grep -q Larder README.md\n',
  'changes.txt':
    'feat: share a list with a household\nfeat: scale a recipe by servings\nfix: lists sync after going offline\n',
  'tickets.csv':
    'id,text\n2301,My list vanished on the train\n2302,Can my partner see my plan?\n2303,Printing cuts off Sunday\n',
  'reviews.txt':
    '5/5 Shopping takes half the time.\n3/5 I wish it imported my own recipes.\n4/5 Good, but let me import recipes.\n',
};

function strategyOf({ slug, goal, topics }: Member): string {
  const sections = {
    'Long-term goals': `- ${goal[1]} (\`${goal[0]}\`)`,
    'Monthly plans': `- Take one topic a week: ${topics.join(', ')}`,
    Strategies: '- Finish one thing before starting the next\n- Lead every result with what the owner must decide',
    Notes: 'Larder and all figures about it are invented for the demo.',
  };
  return `# ${slug}\n${Object.entries(sections)
    .map(([heading, text]) => `\n## ${heading}\n\n${text}\n`)
    .join('')}`;
}

/** Sets the project up and hires the team, through the operations that an owner uses. */
export async function hireTeam({ dir, env }: DemoPlace): Promise<void> {
  for (const [name, text] of Object.entries(PROJECT_FILES)) {
    writeFileSync(join(dir, name), text);
  }
  const aweek = createAweek({ projectDir: dir, env });
  await aweek.setup.init();
  // Nothing is to run, or to pop up, but what the demo shows.
  for (const [key, value] of Object.entries({ planningTime: 'off', digestTime: 'off', desktopNotifications: false }))
    await aweek.config.edit({ key, value, confirmed: true });
  for (const member of CAST) {
    const { slug, description, settings } = member;
    const systemPrompt = `You are the ${slug} of Larder, a meal-planning app. ${description}. Be brief and exact.`;
    await aweek.hire.create({ name: slug, description, systemPrompt, ...settings });
    await aweek.plan.writeStrategy({ agent: slug, text: strategyOf(member) });
  }
}

/** Whatever is past has run. The hour around now is left free, so that nothing is due as the demo opens. */
function addWeek(past: Chronicle, member: Member, weeksAhead: number): void {
  const { tx, now, timeZone } = past;
  const week = addWeeks(weekAt(now, timeZone).key, weeksAhead);
  const { start } = weekSpan(week, timeZone);
  const isDraft = weeksAhead > 0 && member.slug === 'writer';
  for (const [slot, template] of Object.entries(member.week)) {
    const [day = '', clock = ''] = (slot === 'any' ? 'Tue 16:00' : slot).split(' ');
    const at = past.at(start + (WEEKDAYS as readonly string[]).indexOf(day) * DAY + 12 * HOUR, clock);
    const job = onTopic(template, member, weeksAhead);
    const draft = isDraft && ({ author: 'agent', approvedAt: undefined } as const);
    const task = past.taskFor(member, job, at, { ...draft, ...(slot === 'any' && { runAt: undefined }) });
    if (at < now - HOUR) past.record(member, job, task, at);
    else if (isDraft || (task.runAt && at > now + HOUR)) saveTasks(tx, [task]);
  }
  if (isDraft) return;
  writeWeek(tx, member.slug, week, {
    ...readWeek(tx, member.slug, week),
    approvedAt: toIso(Math.min(start - DAY, now)),
  });
}

function addRoutineOf(past: Chronicle, member: Member, since: number): void {
  if (!member.routine) return;
  const { title, prompt, when } = member.routine;
  const routine = addRoutine(past.tx, { agent: member.slug, title, prompt, when }, since);
  storeRoutine(past.tx, { ...routine, mark: { at: toIso(past.now) } });
  for (const [index, task] of upcomingTasks(routine, past.timeZone, { start: since, end: past.now - HOUR }).entries())
    past.record(member, onTopic(member.routine, member, index), task, Date.parse(task.runAt ?? ''));
}

/** Fills the calendar around whatever has really run. Every run that this adds says in its transcript that it is made up. */
export async function makeUpHistory({ dir, now = Date.now() }: DemoPlace): Promise<void> {
  new Project(dir).transact((tx) => {
    const past = new Chronicle(tx, now);
    const since = weekSpan(addWeeks(weekAt(now, past.timeZone).key, -PAST_WEEKS), past.timeZone).start;
    for (const member of CAST) {
      writeAgent(tx, { ...readAgent(tx, member.slug), hiredAt: toIso(since) });
      for (let weeksAhead = -PAST_WEEKS; weeksAhead <= 1; weeksAhead++) addWeek(past, member, weeksAhead);
      addRoutineOf(past, member, since);
      addFact(tx, member.slug, { fact: member.fact }, { date: localDate(since, past.timeZone), source: 'owner' });
    }
    for (const addStory of [addQuestion, addFailure, addDelegation]) addStory(past);
    past.close();
    const body = 'Its past is made up, and each such run says so in its transcript.';
    notify(tx, { key: 'demo', kind: 'digest', title: 'This is a demo team', body }, now);
    for (const { notification } of readOutbox(tx)) removeOutboxEntry(tx, notification.id);
  });
}

/** The demo team with its made-up past. It starts no CLI and calls no model. */
export async function buildDemoTeam(place: DemoPlace): Promise<void> {
  await hireTeam(place);
  await makeUpHistory(place);
}
