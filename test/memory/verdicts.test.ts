import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { aweekTool, steps } from '../support/scripted-model.ts';

test("what the owner revises, accepts and discards reaches the next run, and prices the week's review", async () => {
  const box = await sandbox({ now: '2027-03-03T09:00+01:00', script: () => 'Done.' });
  await box.hire('writer');
  const [brief, poem] = [await box.plan('writer', { title: 'Brief' }), await box.plan('writer', { title: 'Poem' })];
  await box.tick();
  await box.aweek.results.discard({ id: poem, reason: 'No rhymes.', confirmed: true });
  await box.aweek.results.revise({ id: brief, text: 'Lead with the numbers.' });
  await box.tick();
  expect(box.model.requests.at(-1).prompt).toContain('“Poem” was discarded on 2027-03-03: No rhymes.');
  expect(box.model.requests.at(-1).prompt).not.toContain('was sent back on');
  await box.aweek.results.accept({ id: brief, confirmed: true });

  const { agents, figures } = await box.aweek.reviews.weekly();
  expect(figures.runs).toBe(3);
  expect(agents[0].acceptance.partialCost).toBeUndefined();
  expect(agents[0].acceptance).toMatchObject({
    ...{ results: 2, accepted: 1, discarded: 1, revised: 1 },
    perAccepted: { tokens: figures.tokens },
  });

  await box.plan('writer', { title: 'Brief' });
  await box.tick();
  expect(box.model.requests.at(-1).prompt).toContain(
    [
      '- “Brief” was sent back on 2027-03-03: Lead with the numbers.',
      '- “Brief” was accepted on 2027-03-03.',
      '- “Poem” was discarded on 2027-03-03: No rhymes.',
    ].join('\n'),
  );
});

test("both rounds of a review count toward the result's cost, and reach the author's next run as notes", async () => {
  const verdicts = [
    { verdict: 'revise', notes: 'Cite the source.' },
    { verdict: 'approve', notes: 'Reads well.' },
  ];
  const box = await sandbox({
    now: '2027-03-03T09:00+01:00',
    script: (request) =>
      request.system.includes('You are editor.')
        ? steps(() => ({ calls: [aweekTool('submit_review', verdicts.shift())] }), 'Done.')(request)
        : 'Done.',
  });
  for (const slug of ['writer', 'editor']) await box.hire(slug);
  const id = await box.plan('writer', { title: 'Brief', reviewer: 'editor' });
  for (let run = 0; run < 4; run++) await box.tick();
  await box.aweek.results.accept({ id, confirmed: true });
  const { figures } = await box.aweek.reviews.weekly();
  const { agents } = await box.aweek.reviews.weekly({ agent: 'writer' });
  expect([figures.runs, agents[0].figures.runs]).toEqual([4, 2]);
  expect(agents[0].acceptance.perAccepted.tokens).toBe(figures.tokens);

  await box.plan('writer');
  await box.tick();
  expect(/<notes>.*<\/notes>/s.exec(box.model.requests.at(-1).prompt)?.[0]).toContain(
    '- “Brief” was approved by editor on 2027-03-03: “Reads well.”\n- “Brief” was sent back by editor on 2027-03-03: “Cite the source.”',
  );
});
