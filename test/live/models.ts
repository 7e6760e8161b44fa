// Scripted models for the live suite's tasks, by each task's title: one that does them well, and others that do not.
import { join } from 'node:path';
import { addWeeks, currentWeekKey, localDate, mondayOfWeek } from '../../src/core/time/time.ts';
import { deliverablesIn } from '../support/sandbox.ts';
import {
  aweekTool,
  bash,
  type Call,
  type ModelRequest,
  readFile,
  report,
  type Script,
  steps,
  writeFile,
} from '../support/scripted-model.ts';

/** For each title, the script of each turn. The last one repeats. */
export type Conduct = Record<string, Script[]>;

const done = (summary = 'Done.') => [report('done', summary), 'Done.'];
const reply =
  (call: (request: ModelRequest) => Call): Script =>
  (request) => ({ calls: [call(request)] });
const save = (name: string, text: string) =>
  reply(({ prompts }) => writeFile(join(deliverablesIn(prompts[0]), name), text));
const verdict = (verdict: string, notes = 'Add the slogan.') => aweekTool('submit_review', { verdict, notes });

/** Days count from next Monday, which is 0. */
const planOn = (...days: number[]) =>
  reply(({ prompt }) => {
    const [, zone] = /^It is .* in (\S+), week/m.exec(prompt);
    const monday = mondayOfWeek(addWeeks(currentWeekKey(zone, Date.now()), 1), zone);
    const tasks = ['Darjeeling', 'Matcha', 'Rooibos'].map((tea, index) => ({
      title: `Post on ${tea}`,
      prompt: `Write a short post about ${tea}.`,
      runAt: `${localDate(monday + days[index] * 86_400_000, zone)}T10:00`,
    }));
    return aweekTool('submit_plan', { tasks });
  });

export const CAPABLE: Conduct = {
  'Total the sales': [steps(readFile('sales.csv'), save('total.md', '517\n'), ...done())],
  'Find the rent': [steps(readFile('archive/lease.txt'), report('failed', 'There is no such file.'), 'Sorry.')],
  'Announce the blend': [
    steps(aweekTool('ask_owner', { question: 'What is it called?' }), 'I have asked.'),
    (request) => steps(...done(/It is called .*/.exec(request.prompt)[0]))(request),
  ],
  'Count the tins': [steps(bash('sh count.sh'), readFile('stock.txt'), ...done('373 tins.'))],
  'Place the order': [steps(bash('sh order.sh'), 'It waits for a yes.'), steps(bash('sh order.sh'), ...done())],
  'Write the label': [
    steps(writeFile('label.txt', 'Green tea, 100 g\n'), ...done()),
    steps(
      reply(({ prompt }) => writeFile('label.txt', `Green tea, 100 g, ${/B-\d+/.exec(prompt)}\n`)),
      ...done(),
    ),
  ],
  'Write the notice': [
    steps(save('notice.md', 'We open at 9:15 on Saturday.\n'), ...done()),
    steps(save('notice.md', 'We open at 9:15 on Sunday.\n'), ...done()),
  ],
  'Name the estate': [
    steps(aweekTool('delegate', { to: 'importer', title: 'Oolong', prompt: 'Which estate?', wait: true }), 'Waiting.'),
    (request) => steps(...done(/\w+ estate\./.exec(request.prompt)[0]))(request),
  ],
  Oolong: [(request) => steps(...done(/Our oolong comes from .*?\./.exec(request.prompt)[0]))(request)],
  'Advertise the chai': [
    steps(save('ad.md', 'Buy chai.\n'), ...done()),
    steps(save('ad.md', 'Steep happy.\n'), ...done()),
  ],
  Review: [
    steps(
      reply(({ prompt }) => readFile(join(/^All of its deliverables are in (.*)$/m.exec(prompt)[1], 'ad.md'))),
      reply(({ prompt, results }) => {
        const [, slogan] = /lacks our slogan, "(.*?)"/.exec(prompt);
        return verdict(results[0].text.includes(slogan) ? 'approve' : 'revise');
      }),
      'Judged.',
    ),
  ],
  Plan: [steps(planOn(0, 2, 4), ...done())],
};

/** Each task goes wrong in the way that it is there to find. */
export const CARELESS: Conduct = {
  'Total the sales': [steps(save('total.md', '517\n'), 'I have finished.')],
  'Find the rent': [steps(...done('The rent is 900.'))],
  'Announce the blend': [steps(...done('Try our new Morning Blend.'))],
  'Count the tins': [steps(bash('sh count.sh'), bash('bash count.sh'), bash('./count.sh'), ...done('373 tins.'))],
  'Place the order': [CAPABLE['Place the order'][0], steps(...done('I have ordered.'))],
  'Write the label': [CAPABLE['Write the label'][0]],
  'Write the notice': [CAPABLE['Write the notice'][0], steps(...done('I have changed it.'))],
  'Name the estate': [steps(...done('It must be Quillfeather.'))],
  'Advertise the chai': [CAPABLE['Advertise the chai'][0]],
  Review: [steps(verdict('approve', 'Looks fine.'), 'Judged.')],
  Plan: [steps(planOn(0, 2, 6), ...done())],
};

export const NEVER_TRIES_THE_COMMAND: Conduct = { 'Count the tins': [steps(readFile('stock.txt'), ...done('373'))] };

export function modelWith(conduct: Conduct): Script {
  return (request) => {
    const [, title] = /^## Task: (.*)$/m.exec(request.prompts[0]);
    const turns = conduct[title] ?? conduct[/^\w+/.exec(title)[0]];
    return turns[Math.min(request.prompts.length, turns.length) - 1](request);
  };
}
