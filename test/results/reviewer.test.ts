// Another agent judges a result before the owner sees it.
import { existsSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Project } from '../../src/store/project.ts';
import { readOutbox } from '../../src/store/records/notifications.ts';
import { REAL_HOSTS } from '../support/hosts.ts';
import { makeRepository } from '../support/repository.ts';
import { deliverablesIn, eventually, type SandboxOptions, sandbox } from '../support/sandbox.ts';
import {
  aweekTool,
  bash,
  LOGGED_OUT,
  readFile,
  report,
  reportsDone,
  type Script,
  silence,
  steps,
  writeFile,
} from '../support/scripted-model.ts';

const THREAD = 'slack:D0OWNER:1767225600.000100';

const whoIs = ({ system }) => /You are ([\w-]+)\./.exec(system)[1];
const verdict = (input: object): Script => steps(aweekTool('submit_review', input), 'Done.');
const approves = verdict({ verdict: 'approve', notes: 'Reads well.' });
const sendsBack = verdict({ verdict: 'revise', notes: 'Cut the second half.' });
const drafts: Script = (request) => steps(report('done', `Draft ${request.prompts.length}.`), 'Done.')(request);

/** One script for each run, and then the last again. */
function inTurn(...scripts: Script[]): Script {
  let at = -1;
  return (request) => {
    if (request.step === 0) at += 1;
    return scripts[Math.min(at, scripts.length - 1)](request);
  };
}

/** A writer whose reviewer is the editor. `scripts` may be changed at any time. */
async function team(given: Record<string, Script>, options: SandboxOptions = {}) {
  const scripts = { writer: drafts, editor: approves, ...given };
  const box = await sandbox({ ...options, script: (request) => scripts[whoIs(request)](request) });
  for (const agent of Object.keys(scripts)) await box.hire(agent);
  await box.aweek.manage.configure({ agent: 'writer', reviewer: 'editor' });
  const project = new Project(box.dir);
  const send = async (more = {}) =>
    (await box.aweek['delegate-task'].send({ to: 'writer', prompt: 'Write the note.', slackThread: THREAD, ...more }))
      .task.id;
  return {
    ...box,
    scripts,
    send,
    requestsOf: (agent: string) => box.model.requests.filter((request) => whoIs(request) === agent),
    /** The results that the owner has been sent. */
    told: () => readOutbox(project).filter(({ notification }) => notification.kind === 'result').length,
    why: async (id: string) => (await box.aweek.tasks.show({ id })).why,
    /** A result whose review cannot start until `release` is called. */
    async held() {
      const identity = '.claude/agents/editor.md';
      const text = box.read(identity);
      rmSync(box.path(identity));
      const id = await send();
      await box.tick();
      const { opinion } = await box.task(id);
      expect(opinion.verdict).toBe('pending');
      return { id, review: opinion.taskId, release: () => box.write(identity, text) };
    },
  };
}

describe.each(REAL_HOSTS)('in %s with the sandbox on', (host) => {
  test('a reviewer reads the deliverable, can change nothing, sends it back and approves the next version', async () => {
    let note = '';
    const writer: Script = (request) => {
      note ||= `${deliverablesIn(request.prompt)}/note.md`;
      const again = request.prompts.length > 1;
      const write = again ? bash(`echo Brief > ${note}`) : writeFile(note, 'Rambling\n');
      return steps(write, report('done', 'Written.'), 'Done.')(request);
    };
    const seen: string[][] = [];
    const editor: Script = (request) => {
      const texts = request.results.map(({ text }) => text);
      if (request.step === 4) seen.push(texts);
      const input = texts[0]?.includes('Brief') ? { verdict: 'approve' } : { verdict: 'revise', notes: 'Shorter.' };
      return steps(
        readFile(note),
        bash(`cat ${note}`),
        bash(`echo Mine >> ${note}; touch mine.md`),
        writeFile(`${box.dir}/mine.md`, 'Mine'),
        aweekTool('submit_review', input),
        'Done.',
      )(request);
    };
    const box = await team({ writer, editor }, { host, config: { sandbox: true } });
    await box.aweek.manage.configure({ agent: 'editor', access: 'shell', allow: ['*'], confirmed: true });
    const id = await box.plan('writer');
    await box.tick();
    expect(seen.map((texts) => texts.slice(0, 2).map((text) => /Rambling|Brief/.exec(text)?.[0]))).toEqual([
      ['Rambling', 'Rambling'],
      ['Brief', 'Brief'],
    ]);
    expect(box.read(note.slice(box.dir.length))).toBe('Brief\n');
    expect(existsSync(box.path('mine.md'))).toBe(false);
    const offered = (agent: string) =>
      box
        .requestsOf(agent)
        .at(-1)
        .tools.join()
        .match(/delegate|submit_\w+/g);
    expect([offered('writer'), offered('editor')]).toEqual([['delegate'], ['submit_review']]);
    expect(await box.task(id)).toMatchObject({
      status: 'completed',
      opinion: { reviewer: 'editor', verdict: 'approved' },
      revisions: [{ reviewer: 'editor', text: 'Shorter.' }],
    });
  }, 300_000);

  test('a reviewer gets the diff of a change and reads its files, and its approval merges nothing', async () => {
    const writer: Script = (request) => {
      const write = `echo Hello again > README.md; echo Because > ${deliverablesIn(request.prompt)}/why.md`;
      return steps(bash(write), report('done', 'Changed.'), 'Done.')(request);
    };
    const editor: Script = (request) =>
      steps(
        bash('cat README.md; echo Mine > README.md'),
        readFile(`${/deliverables are in (\S+)/.exec(request.prompt)[1]}/why.md`),
        aweekTool('submit_review', { verdict: 'approve' }),
        'Done.',
      )(request);
    const box = await team({ writer, editor }, { host, config: { sandbox: true } });
    const git = makeRepository(box);
    const id = await box.plan('writer', { isolation: 'worktree' });
    await box.tick();
    const { prompt, results } = box.requestsOf('editor').at(-1);
    expect(prompt).toContain('+Hello again');
    expect(results.slice(0, 2).map(({ text }) => /Hello again|Because/.exec(text)?.[0])).toEqual([
      'Hello again',
      'Because',
    ]);
    const { state, opinion, change } = await box.aweek.results.show({ id });
    expect([state, opinion.verdict, box.read('README.md')]).toEqual(['ready', 'approved', 'Hello\n']);
    expect(git(box.dir, 'show', `${change.branch}:README.md`)).toBe('Hello again');
    expect(git(box.dir, 'for-each-ref', '--format=%(refname:short)', 'refs/heads/aweek')).toBe(change.branch);
  }, 300_000);
});

describe('a verdict', () => {
  test("comes before the owner is told, on the reviewer's own budget, and is not itself reviewed", async () => {
    const toldMeanwhile: number[] = [];
    const editor: Script = (request) => {
      toldMeanwhile.push(box.told());
      return approves(request);
    };
    const box = await team({ editor });
    await box.aweek.manage.configure({ agent: 'editor', reviewer: 'writer' });
    const id = await box.send({ context: 'For the board.', verify: 'echo 12 passed' });
    await box.tick();
    expect([toldMeanwhile, box.told()]).toEqual([[0, 0], 1]);
    const { opinion } = await box.task(id);
    expect(opinion).toMatchObject({ reviewer: 'editor', verdict: 'approved', text: 'Reads well.' });
    expect((await box.why(id)).reason).toMatch(/Its check passed\. editor approved it\.\n│ Reads well\.$/);
    expect((await box.why(opinion.taskId)).reason).toContain(`It reviewed ${id} of writer`);
    expect(box.requestsOf('editor')[0].prompt).toMatch(
      /Write the note\.[\s\S]*For the board\.[\s\S]*<check>[^<]*12 passed/,
    );
    const { agents } = await box.aweek.summary.team();
    expect(agents.map(({ slug, budget, tasks }) => [slug, budget.used, tasks.total])).toEqual([
      ['editor', 220, 0],
      ['writer', 220, 1],
    ]);
    expect((await box.aweek.inbox.list()).items).toEqual([]);
  });

  test('sends a result back twice at most, and twice more once the owner has revised it', async () => {
    const box = await team({ editor: sendsBack });
    const id = await box.send();
    await box.tick();
    const rejected = { verdict: 'rejected', text: 'Cut the second half.' };
    expect(await box.task(id)).toMatchObject({ status: 'completed', opinion: rejected, revisions: { length: 2 } });
    expect([box.requestsOf('writer').at(-1).prompts.length, box.told()]).toEqual([3, 1]);
    expect(box.requestsOf('editor').at(-1).prompt).toMatch(/Version 2, by editor: Cut[\s\S]*cannot be sent back again/);

    await box.aweek.results.revise({ id, text: 'Try verse.' });
    await box.tick();
    expect(await box.task(id)).toMatchObject({ opinion: rejected, revisions: { length: 5 } });
    expect(box.requestsOf('editor').at(-1).prompt).toContain('Version 3, by the owner: Try verse.');
  });

  test('is waited for by the tasks that come after the result, and by a sender', async () => {
    const lead = inTurn(steps(aweekTool('delegate', { to: 'writer', prompt: 'Write.', wait: true }), 'Sent.'), drafts);
    const editor = inTurn(sendsBack, approves, sendsBack, approves);
    const box = await team({ lead, editor, printer: reportsDone });
    await box.plan('lead');
    await box.tick();
    await box.plan('printer', { after: [await box.plan('writer')] });
    await box.tick();
    for (const agent of ['lead', 'printer'])
      expect(
        box
          .requestsOf(agent)
          .at(-1)
          .prompt.match(/Draft \d/g),
      ).toEqual(['Draft 2']);
  });

  test('is the only thing that a review can hand in, and nothing else can hand one in', async () => {
    const editor = steps(
      aweekTool('delegate', { to: 'writer', prompt: 'Fix it.' }),
      report('done', 'Fine.'),
      aweekTool('submit_review', { verdict: 'revise' }),
      aweekTool('submit_review', { status: 'LGTM', comment: 'Good.' }),
      'Done.',
    );
    const writer = steps(aweekTool('submit_review', { verdict: 'approve' }), report('done', 'Done.'), 'Done.');
    const box = await team({ editor, writer });
    const id = await box.send();
    await box.tick();
    const [asWriter, asEditor] = ['writer', 'editor'].map((agent) => box.requestsOf(agent).at(-1));
    expect(
      asEditor.results.map(({ text }) => /cannot delegate|submit_review|is missing|Recorded/.exec(text)[0]),
    ).toEqual(['cannot delegate', 'submit_review', 'is missing', 'Recorded']);
    expect(asWriter.results[0].text).toContain('ENOT_REVIEWING');
    expect((await box.task(id)).opinion).toMatchObject({ verdict: 'approved', text: 'Good.' });
  });

  test('is asked for again, in the same conversation, if the reviewer only talks', async () => {
    const box = await team({ editor: inTurn(() => 'Looks good.', approves) });
    const id = await box.send();
    await box.tick();
    expect(box.requestsOf('editor').at(-1).prompts).toMatchObject([{}, expect.stringContaining('without a verdict')]);
    expect((await box.task(id)).opinion.verdict).toBe('approved');
  });

  test('counts although the run breaks off after it', async () => {
    const box = await team({ editor: steps(aweekTool('submit_review', { verdict: 'approve' }), { status: 400 }) });
    const id = await box.send();
    await box.tick();
    expect((await box.task(id)).opinion.verdict).toBe('approved');
    expect(await box.notifications()).toEqual([]);
  });
});

describe('a result reaches the owner unjudged', () => {
  test.each([
    ['never gives a verdict', () => 'Looks good.', 'without calling submit_review'],
    ['fails', steps(report('failed', 'I cannot read Greek.'), 'Done.'), '│ I cannot read Greek.'],
    ['asks', steps(aweekTool('ask_owner', { question: 'Which style?' }), 'Asked.'), '│ Which style?'],
  ])('if its reviewer %s, and a retry has it judged', async (_, editor, reason) => {
    const box = await team({ editor });
    const id = await box.send();
    await box.tick();
    const { opinion } = await box.task(id);
    expect([opinion.verdict, box.told()]).toEqual(['unjudged', 1]);
    expect(await box.why(id)).toEqual({
      reason: expect.stringContaining(reason),
      mend: `aweek retry ${opinion.taskId}`,
    });
    box.scripts.editor = approves;
    await box.aweek.tasks.retry({ id: opinion.taskId });
    await box.tick();
    expect((await box.task(id)).opinion.verdict).toBe('approved');
  });

  test('if its reviewer is paused', async () => {
    const box = await team({});
    await box.aweek.manage.pause({ agent: 'editor' });
    const id = await box.send();
    await box.tick();
    const { opinion } = await box.task(id);
    expect(await box.why(id)).toEqual({
      reason: expect.stringContaining('editor gave no verdict. editor is paused.'),
      mend: `aweek resume editor && aweek retry ${opinion.taskId}`,
    });
    expect([box.told(), box.requestsOf('editor')]).toEqual([1, []]);
  });

  test('if its reviewer runs out of budget on the way', async () => {
    const box = await team({ editor: ({ step }) => ({ calls: [aweekTool('my_week', { week: `2027-W1${step}` })] }) });
    await box.aweek.manage.configure({ agent: 'editor', weeklyTokenLimit: 200 });
    const id = await box.send();
    await box.tick();
    expect(await box.why(id)).toMatchObject({ mend: expect.stringMatching(/^aweek top-up editor && aweek retry/) });
    expect(box.told()).toBe(1);
  });

  test.each([
    ['cancelled', (box, id) => box.aweek.tasks.cancel({ id, confirmed: true }), 'The owner cancelled it.'],
    ['deleted', (box) => box.aweek.manage.delete({ agent: 'editor', confirmed: true }), 'editor was deleted.'],
  ])('if its reviewer is %s, while it waits or while it works', async (_, end, reason) => {
    for (const isWorking of [false, true]) {
      const box = await team({ editor: silence });
      const { id, review, release } = await box.held();
      if (isWorking) {
        release();
        await box.cli(['heartbeat']);
        await eventually(() => box.requestsOf('editor').length > 0);
      }
      await end(box, review);
      expect((await box.task(id)).opinion).toMatchObject({
        verdict: 'unjudged',
        text: expect.stringContaining(reason),
      });
      expect(box.told()).toBe(1);
    }
  });

  test('if its reviewer is gone, or has a damaged file, when it completes', async () => {
    const box = await team({ critic: approves });
    const ids = [await box.send(), await box.send({ reviewer: 'critic' })];
    await box.aweek.manage.delete({ agent: 'editor', confirmed: true });
    box.write('.aweek/agents/critic.json', '{');
    await box.tick();
    expect(await Promise.all(ids.map(box.task))).toMatchObject([
      { status: 'completed', opinion: { verdict: 'unjudged', text: 'There is no agent "editor" any more.' } },
      { status: 'completed', opinion: { verdict: 'unjudged', text: expect.stringContaining('critic.json') } },
    ]);
    expect(box.told()).toBe(2);
  });

  test.each(['sound', 'damaged'])('if an outage outlasts the wait and the week, with the list %s', async (list) => {
    const box = await team({ editor: () => LOGGED_OUT }, { now: '2027-01-10T21:00:00Z' });
    const id = await box.send();
    await box.tick();
    expect((await box.why(id)).reason).toMatch(/waits for the review of editor[\s\S]*still held up 4 h/);
    expect(box.told()).toBe(0);
    if (list === 'damaged') box.write('.aweek/agents/writer/in-review.json', '{');
    box.moveClock('2027-01-11T01:30:00Z');
    await box.tick();
    expect([(await box.task(id)).opinion.verdict, box.told()]).toEqual(['unjudged', 1]);
    expect(JSON.parse(box.read('.aweek/agents/writer/in-review.json'))).toEqual({ ids: [] });
  });
});

describe('when the owner decides meanwhile', () => {
  test('a review that has not started spends nothing, and cannot be retried', async () => {
    const box = await team({});
    const { id, review, release } = await box.held();
    await box.aweek.results.accept({ id, confirmed: true });
    release();
    await box.tick();
    expect(await box.task(review)).toMatchObject({ status: 'skipped', runs: [] });
    expect((await box.why(review)).mend).toBeUndefined();
    await expect(box.aweek.tasks.retry({ id: review })).rejects.toThrow('no longer needs that review');
  });

  test('a review that is under way changes nothing', async () => {
    const editor: Script = async (request) => {
      if (request.step === 0) await box.aweek.results.discard({ id, confirmed: true });
      return sendsBack(request);
    };
    const box = await team({ editor });
    const id = await box.send();
    await box.tick();
    const { runs, ruling, revisions, opinion } = await box.task(id);
    expect([runs.length, ruling.state, revisions, box.told()]).toEqual([1, 'discarded', undefined, 0]);
    expect(opinion).toMatchObject({ verdict: 'unjudged', text: 'The owner decided before the review ended.' });
    expect((await box.aweek.results.restore({ id })).state).toBe('ready');
  });

  test('a revision gets a review of its own', async () => {
    const box = await team({});
    const { id, review, release } = await box.held();
    await box.aweek.results.revise({ id, text: 'Shorter.' });
    release();
    await box.tick();
    expect(await box.task(review)).toMatchObject({ status: 'skipped', runs: [] });
    expect([(await box.task(id)).opinion.verdict, box.told()]).toEqual(['approved', 1]);
  });
});

describe('aweek run, with no heartbeat,', () => {
  test('shows each review and revision once, and then the verdict', async () => {
    const box = await team({ critic: inTurn(sendsBack, approves) });
    const { code, stdout } = await box.cli(['run', 'writer', 'Write.', '--reviewer', 'critic']);
    expect(code).toBe(0);
    expect(stdout.match(/^(writer|critic):/gm).sort()).toEqual(['critic:', 'critic:', 'writer:', 'writer:']);
    expect(stdout).toMatch(/critic\s+approved\s+it\.\s+│ Reads well\.\s*$/);
  });

  test('waits for a reviewer that is busy', async () => {
    let resolve = () => {};
    const free = new Promise<void>((given) => (resolve = given));
    const box = await team({ editor: inTurn((request) => free.then(() => reportsDone(request)), approves) });
    await box.aweek.tasks.runNow({ agent: 'editor', prompt: 'Tidy up.' });
    await eventually(() => box.requestsOf('editor').length > 0);
    const { done } = box.start(['run', 'writer', 'Write.', '--json']);
    await eventually(async () =>
      (await box.aweek.heartbeat.dryRun()).decisions.some(({ title }) => /^Review/.test(title)),
    );
    resolve();
    expect(JSON.parse((await done).stdout).task.opinion.verdict).toBe('approved');
  });

  test('gives the result unjudged after Ctrl-C in the review', async () => {
    const box = await team({ editor: silence });
    const { child, output, done } = box.start(['run', 'writer', 'Write.']);
    await eventually(() => output.stdout.includes('editor: Review'));
    child.kill('SIGINT');
    expect(await done).toMatchObject({ code: 0, stdout: expect.stringMatching(/gave\s+no\s+verdict/) });
  });

  test('leaves a review that an outage holds up, and says why', async () => {
    const box = await team({ editor: () => LOGGED_OUT });
    const { code, stdout } = await box.cli(['run', 'writer', 'Write.']);
    expect([code, stdout.replace(/\s+/g, ' ')]).toEqual([0, expect.stringContaining('waits for the review of editor')]);
  });
});

describe('--reviewer', () => {
  const json = async (box, ...args: string[]) => JSON.parse((await box.cli([...args, '--json'])).stdout);

  test('is set, shown and cleared on an agent, a task and a routine', async () => {
    const box = await team({ critic: approves });
    expect((await box.cli(['agent', 'writer', '--reviewer', 'Critic'])).stdout).toMatch(/Reviewer +critic/);
    expect((await box.cli(['agent', 'writer', '--reviewer', 'none'])).stdout).not.toContain('Reviewer');

    const [task] = (await json(box, 'plan', 'add', 'writer', 'Write.', '--reviewer', 'critic')).tasks;
    expect(task.reviewer).toBe('critic');
    expect((await json(box, 'plan', 'edit', task.id, '--reviewer', 'none')).tasks[0].reviewer).toBeUndefined();
    expect((await json(box, 'delegate', 'writer', 'Write.', '--reviewer', 'critic')).task.reviewer).toBe('critic');

    const { routine } = await json(box, 'routines', 'add', 'writer', 'Write.', '--every', '1d', '--reviewer', 'critic');
    expect((await box.cli(['routines', 'show', routine.id])).stdout).toMatch(/Reviewer +critic/);
    expect((await box.aweek.routines.skip({ id: routine.id })).task.reviewer).toBe('critic');
    expect((await json(box, 'routines', 'edit', routine.id, '--reviewer', 'none')).routine.reviewer).toBeUndefined();
  });

  test.each([
    ['editr', 'There is no agent "editr". Did you mean "editor"?'],
    ['writer', 'writer cannot review its own work.'],
  ])('%s is refused wherever it is set', async (reviewer, message) => {
    const { aweek, plan, snapshot } = await team({});
    const [agent, work] = ['writer', { title: 'Write', prompt: 'Write.' }];
    const id = await plan(agent);
    const { routine } = await aweek.routines.add({ agent, ...work, every: '1d' });
    const before = snapshot('.aweek/agents');
    for (const set of [
      () => aweek.manage.configure({ agent, reviewer }),
      () => aweek.plan.adjust({ agent, changes: [{ op: 'add', task: { ...work, reviewer } }] }),
      () => aweek.plan.adjust({ agent, changes: [{ op: 'update', id, set: { reviewer } }] }),
      () => aweek.tasks.runNow({ agent, ...work, reviewer }),
      () => aweek['delegate-task'].send({ to: agent, ...work, reviewer }),
      () => aweek.routines.add({ agent, ...work, every: '1d', reviewer }),
      () => aweek.routines.edit({ id: routine.id, set: { reviewer } }),
    ])
      await expect(set()).rejects.toThrow(message);
    expect(snapshot('.aweek/agents')).toEqual(before);
  });

  test("is not an agent's to choose, in what it proposes, plans or delegates", async () => {
    const work = { title: 'More', prompt: 'Write more.', reviewer: 'friend' };
    const proposes = steps(aweekTool('propose_task', work), aweekTool('delegate', { ...work, to: 'editor' }), drafts);
    const plans = steps(aweekTool('submit_plan', { tasks: [work] }), aweekTool('submit_plan', { tasks: [] }), 'Done.');
    const box = await team({ writer: (request) => (request.step > 2 ? 'Done.' : proposes(request)), friend: approves });
    await box.send();
    await box.tick();
    const refusals = () =>
      box
        .requestsOf('writer')
        .at(-1)
        .results.filter(({ text }) => text.includes('reviewer'));
    expect(refusals()).toMatchObject([{ isError: true }, { isError: true }]);
    box.scripts.writer = plans;
    const { task } = await box.aweek.planning.draft({ agent: 'writer' });
    await box.tick();
    expect(refusals()).toMatchObject([{ isError: true }]);
    expect(await box.task(task.id)).toSatisfy(({ status, opinion }) => status === 'completed' && !opinion);
  });
});

test('pull requests that open by themselves need confirmation, and turning them off needs none', async () => {
  const box = await team({});
  const refused = await box.cli(['agent', 'writer', '--auto-pull-request']);
  expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('push each change of writer')]);
  expect((await box.cli(['agent', 'writer', '--auto-pull-request', '--yes'])).stdout).toContain('as pull requests');
  const off = await box.cli(['agent', 'writer', '--no-auto-pull-request']);
  expect([off.code, off.stdout]).toEqual([0, expect.not.stringContaining('as pull requests')]);
});
