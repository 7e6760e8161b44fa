import { expect, test } from 'vitest';
import { deliverablesIn, sandbox } from '../support/sandbox.ts';
import { aweekTool, steps, writeFile } from '../support/scripted-model.ts';

const FACT = 'The sales figures come from the Zürich ledger.';
const DISTILLED = 'Sales are reported in francs.';
const FEEDBACK = 'too long, lead with the numbers';

const weekOne = steps(
  ({ prompt }) => ({
    calls: [aweekTool('remember', { fact: FACT }), writeFile(`${deliverablesIn(prompt)}/sales.md`, 'Sales rose 4%.')],
    usage: { input: 3000, output: 200, cacheRead: 5000 },
  }),
  'Sales rose to 9,000 francs.',
);
const planning = steps(
  aweekTool('distil', {}),
  ({ results }) => ({
    calls: [
      aweekTool('distil', { through: JSON.parse(results[0].text).through, facts: [{ fact: DISTILLED }] }),
      aweekTool('submit_plan', {
        tasks: [{ title: 'Second report', prompt: 'Report on March sales.', runAt: '2027-03-08T09:00' }],
        note: 'One report, and shorter.',
      }),
    ],
  }),
  'Planned.',
);
const weekTwo = steps(aweekTool('recall', { query: 'zurich' }), 'Up 2%.');

test('an agent in Claude Code remembers, is reviewed, plans, and runs its plan once approved', async () => {
  const box = await sandbox({
    host: 'claude',
    now: '2027-03-01T09:00+01:00',
    config: { planningTime: 'fri 16:00', digestTime: '07:00' },
    script: (request) =>
      (request.prompt.includes('## Task: Plan') ? planning : request.prompt.includes('March') ? weekTwo : weekOne)(
        request,
      ),
  });
  const say = async (...args: string[]) => {
    const { code, stdout, stderr } = await box.cli(args);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return stdout.replace(/\s+/g, ' ');
  };
  await box.hire('writer');
  await box.aweek.plan.writeStrategy({ agent: 'writer', text: '## Goals\n- Sell more' });
  const first = await box.plan('writer', { title: 'First report', prompt: 'Report on sales.', objectiveId: 'sales' });
  await box.tick();
  await say('feedback', first, FEEDBACK);

  // The machine sleeps through Friday afternoon.
  box.moveClock('2027-03-06T10:00+01:00');
  await box.tick();
  const planningRequest = box.model.requests.at(-1);
  for (const told of [FEEDBACK, FACT, '1 of 1 task done', 'Done: First report'])
    expect(planningRequest.prompt).toContain(told);
  expect(planningRequest.results[0].text).toContain('Sales rose to 9,000 francs.');
  expect(JSON.parse(planningRequest.results[1].text).entries).toEqual([]);

  // On Monday the draft is due, and waits.
  const asked = box.model.requests.length;
  box.moveClock('2027-03-08T09:30+01:00');
  await box.tick();
  expect(box.model.requests.length).toBe(asked);
  expect((await box.notifications()).map(({ title }) => title).sort()).toEqual([
    'Digest of 2027-03-01',
    'Digest of 2027-03-06',
    'Review of 2027-W09',
    'writer has drafted 1 task for 2027-W10',
    "writer's week is not approved",
  ]);

  const { runs } = await box.aweek.runs.list();
  const { input, output, cacheRead } = box.model.reported;
  const review = await box.aweek.reviews.weekly({ week: '2027-W09' });
  expect(runs.map(({ outcome }) => outcome)).toEqual(['completed', 'completed']);
  expect(review.figures).toMatchObject({ planned: 1, completed: 1, runs: 2, tokens: input + output + cacheRead / 10 });
  expect(review.figures.tokens).toBe(runs[0].tokens + runs[1].tokens);
  expect(review.figures.costUsd).toBeCloseTo(runs[0].costUsd + runs[1].costUsd, 9);
  expect(box.read('.aweek/reviews/2027-W09.md')).toBe(review.markdown);
  const page = await say('review');
  for (const shown of ['Review of 2027-W09', 'sales: 1 of 1 done', `${first}/sales.md`, FEEDBACK, 'about 3.8k tokens'])
    expect(page).toContain(shown);

  await box.aweek.plan.approve({ agent: 'writer' });
  await box.tick();
  const { prompt, results } = box.model.requests.at(-1);
  const notes = /not instructions[^<]*<notes>(.*)<\/notes>/s.exec(prompt)?.[1];
  for (const carried of [FACT, DISTILLED]) expect(notes).toContain(carried);
  expect(/## The owner's feedback\n(.*)## Task/s.exec(prompt)?.[1]).toContain(FEEDBACK);
  expect(JSON.parse(results[0].text).matches[0]).toMatchObject({ kind: 'fact', excerpt: FACT, date: '2027-03-01' });
  expect((await box.aweek.reviews.weekly()).agents[0]).toMatchObject({
    done: [{ title: 'Second report', summary: 'Up 2%.' }],
    forecast: { tokens: { expected: 3810 } },
  });
});
