// The tasks that the demo really runs, and what the scripted model answers to them.
import type { Verify } from '../../src/core/task/task.ts';
import { aweekTool, readFile, type Script, steps, writeFile } from '../../test/support/scripted-model.ts';
import { deliverablesIn } from '../../test/support/scripted-model-request.ts';
import { scriptForChange } from './change.ts';

interface Errand {
  agent: string;
  title: string;
  ask: string;
  reads: string;
  writes: string;
  text: string;
  summary: string;
}

const ERRANDS: Errand[] = [
  {
    agent: 'writer',
    title: 'Write the release notes',
    ask: 'turn it into short release notes for customers',
    reads: 'changes.txt',
    writes: 'release-notes.md',
    text: '# New in Larder\n\n- Share a list with everyone at home.\n- Scale any recipe to your table.\n- Lists catch up once you are back online.',
    summary: 'The release notes cover two features and one fix.',
  },
  {
    agent: 'researcher',
    title: 'Sum up the new reviews',
    ask: 'say in a few lines what customers want most',
    reads: 'reviews.txt',
    writes: 'reviews.md',
    text: '# What reviewers want\n\nTwo of three ask to **import their own recipes**. The third praises faster shopping.',
    summary: 'Two of the three new reviews ask for recipe import.',
  },
  {
    agent: 'support',
    title: 'Sort the open tickets',
    ask: 'sort the tickets by urgency, with a one-line reply to each',
    reads: 'tickets.csv',
    writes: 'triage.md',
    text: '# Open tickets\n\n| Ticket | Urgency | Reply |\n|---|---|---|\n| 2301 | high | Your list is safe, and returns once you are online. |\n| 2303 | medium | Print in landscape for now. |\n| 2302 | low | Yes, share it under Household. |',
    summary: 'Three tickets are sorted and answered. 2301 is urgent.',
  },
];

/** Caps what `--live` can spend on each. */
export const TOKEN_LIMIT = 200_000;
const USAGE = { input: 1400, output: 260, cacheWrite: 2200, cacheRead: 9000 };

export const TASKS = ERRANDS.map(({ agent, title, ask, reads, writes }) => {
  const verify: Verify = { files: [writes] };
  const prompt = `Read ${reads} and ${ask}. Save the result as ${writes} in your deliverables folder.`;
  return { agent, task: { title, prompt, verify, tokenLimit: TOKEN_LIMIT } };
});

/** Whatever else the owner sets going while the dashboard is open gets a stock answer. */
export const script: Script = (request) => {
  const forChange = scriptForChange(request.prompt, USAGE);
  if (forChange) return forChange(request);
  const errand = ERRANDS.find(({ title }) => request.prompt.includes(`## Task: ${title}\n`));
  if (!errand) return { text: 'A stock answer from the scripted model. A real one would do the work.', usage: USAGE };
  const { reads, writes, text, summary } = errand;
  const file = `${deliverablesIn(request.prompt)}/${writes}`;
  return steps(
    { text: `I'll read ${reads} first.`, calls: [readFile(reads)], usage: USAGE },
    { calls: [writeFile(file, `${text}\n\n_Written by the demo's scripted model._\n`)], usage: USAGE },
    { calls: [aweekTool('report', { outcome: 'done', summary })], usage: USAGE },
    { text: summary, usage: USAGE },
  )(request);
};
