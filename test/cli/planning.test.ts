import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { json, offered, refused, type } from './typing.ts';

const WEDNESDAY = '2027-03-24T11:00:00Z';

test('a task is added, edited, moved and removed, and each time is echoed with its zone', async () => {
  const box = await sandbox();
  await box.hire('writer');
  box.moveClock(WEDNESDAY);
  const added = await type(
    box,
    'plan add writer "Draft the notes" --at "mon 9am" --verify "npm test" --produces a.md --budget 200k --timeout 10m',
  );
  expect(added).toContain('Mon 2027-03-29 09:00 (Europe/Berlin)');
  const [id] = /task-\w+/.exec(added) ?? [];
  expect(await box.task(id)).toMatchObject({
    runAt: '2027-03-29T07:00:00.000Z',
    tokenLimit: 200_000,
    timeoutSec: 600,
    draft: true,
  });

  const [edited] = (await json(box, `plan edit ${id} --priority High --verify none --timeout none`)).tasks;
  expect([edited.priority, edited.verify, edited.timeoutSec, edited.tokenLimit]).toEqual([
    'high',
    { files: ['a.md'] },
    undefined,
    200_000,
  ]);
  expect(await type(box, `plan move ${id} tomorrow 14:30`)).toContain('Thu 2027-03-25 14:30 (Europe/Berlin)');
  expect(await type(box, `plan move ${id} next week`)).toContain('at any time in 2027-W13');

  expect(await refused(box, `plan move ${id} someday`)).toContain('"someday" is not a day with a time');
  expect(await refused(box, 'plan add writer Hi --week 2027-W99')).toContain('no week 2027-W99');
  expect(await refused(box, 'plan add writer " "')).toContain('The prompt is empty');
  expect(await refused(box, 'plan add writer "- one, two"')).toContain('after --');
  expect(await refused(box, `plan edit ${id} --title ${'x'.repeat(201)}`)).toBe(
    '--title is longer than the limit of 200 characters.\nSee `aweek plan edit --help`. Nothing was changed.\n',
  );
  expect(await refused(box, `plan remove ${id}`)).toContain('This removes "Draft the notes"');
  await type(box, `plan remove ${id} --yes`);
  await expect(box.task(id)).rejects.toThrow('no task');
});

test("one command approves the team's drafts, and shows each command whole with the warning", async () => {
  const box = await sandbox();
  const gate = `test -f ${'long/'.repeat(30)}file \x1b[2K\r&& true`;
  for (const agent of ['one', 'two', 'three']) {
    await box.hire(agent);
    await box.aweek.plan.adjust({ agent, changes: [{ op: 'add', task: { title: 'Note', prompt: 'Write.', gate } }] });
  }
  expect(await refused(box, 'plan reject three')).toContain('This discards 1 draft task');
  await type(box, 'plan reject three --yes');

  const price = (await box.aweek.plan.show({ agent: 'one' })).forecast.text;
  for (const verb of ['show', 'approve']) {
    const { stdout } = await box.cli(['plan', verb]);
    expect(stdout.split(`test -f ${'long/'.repeat(30)}file \\u001b[2K\\u000d&& true`)).toHaveLength(3);
    expect(stdout.replaceAll('\n', ' ')).toContain(`Price ${price}`);
    expect(stdout).toContain("run outside the agent's access level");
  }
  expect((await box.aweek.calendar.week()).tasks.map(({ agent, draft }) => [agent, draft])).toEqual([
    ['one', false],
    ['two', false],
  ]);
  expect(await type(box, 'plan approve')).toContain('No draft waits');
});

test('a strategy is replaced from a file, and a dropped goal needs a yes', async () => {
  const box = await sandbox();
  await box.hire('writer');
  await type(box, 'plan strategy writer --file -', { stdin: '\ufeff## Long-term goals\r\n- Ship 1.0\r\n' });
  expect(await type(box, 'plan strategy writer')).toBe('## Long-term goals\n- Ship 1.0\n');
  box.write('new.md', '## Long-term goals\n- Rest');
  expect(await refused(box, 'plan strategy writer --file new.md')).toContain('"Ship 1.0"');
  expect((await json(box, 'plan strategy writer --file new.md --yes')).droppedGoals).toEqual(['Ship 1.0']);
});

test("the calendar is a grid in the project's zone, whose numbers no filter changes", async () => {
  const box = await sandbox({ timeZone: 'Asia/Tokyo' });
  await box.hire('writer');
  const times = {
    整理本周所有的用户反馈并写成一份详细的报告给团队: '2037-01-05T00:30',
    Review: '2037-01-07T09:00',
    Ship: '2037-01-11T09:45',
  };
  const tasks = [
    ...Object.entries(times).map(([title, runAt]) => ({ title, runAt })),
    { title: 'Tidy', week: '2037-W02' },
  ];
  await box.aweek.plan.adjust({
    agent: 'writer',
    changes: tasks.map((task) => ({ op: 'add', task: { ...task, prompt: 'Do it.' } })),
  });
  await box.aweek.plan.approve({ agent: 'writer' });
  const calendar = (options: string) => type(box, `calendar writer --week 2037-01-06 ${options}`);

  await calendar('--set 2=skipped --set 3=done');
  expect((await calendar('')).replace(/task-\w+/g, 'ID')).toMatchInlineSnapshot(`
    "writer, 2037-W02  Asia/Tokyo
         │Mon 5    │Tue 6    │Wed 7    │Thu 8    │Fri 9    │Sat 10   │Sun 11
    ─────┼─────────┼─────────┼─────────┼─────────┼─────────┼─────────┼─────────
    00:00│○1 整理… │         │         │         │         │         │
    09:00│         │         │-2 Review│         │         │         │✓3 Ship

    #  When       Status       Task                                Id
    1  Mon 00:30  ○ pending    整理本周所有的用户反馈并写成一份…   ID
    2  Wed 09:00  - skipped    Review                              ID
    3  Sun 09:45  ✓ completed  Ship                                ID
    4  any time   ○ pending    Tidy                                ID
    "
  `);
  expect(await calendar('--days wed-thu --hours 8am-10am --status skipped')).toMatch(
    /Wed 7 +│Thu 8\n.*\n08:00│ +│\n09:00│-2 Review +│\n\n#.*\n2 .*\n$/,
  );
  expect(await calendar('--task 3')).toMatch(/Ship.*\n✓ completed, set by hand/);
  expect(await refused(box, 'calendar writer --week 2037-W02 --set 1=failed --set 9=failed')).toContain('no task 9');
  expect(offered(await type(box, 'calendar'))).toEqual(['aweek calendar --week next']);
});

test('a routine that runs all day takes a line of the list, and the export is iCalendar', async () => {
  const box = await sandbox();
  await box.hire('writer');
  await box.aweek.routines.add({ agent: 'writer', title: 'Poll', prompt: 'Look.', cron: '*/10 9 * * *' });
  expect(await type(box, 'calendar --week next')).toMatch(
    /\+4 more[\s\S]*\n1 +Mon 09:00 +○ pending +writer: Poll +routine ×42\n$/,
  );
  expect((await type(box, 'calendar --week next --list --all')).match(/routine-\w+-\w+/g)).toHaveLength(42);
  const exported = await type(box, 'calendar --week next --ics');
  expect(exported).toMatch(/^BEGIN:VCALENDAR\r\n[\s\S]*SUMMARY:.*Poll/);
});
