// A change that does not go straight from its run to its merge.
import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type } from '../cli/typing.ts';
import { isAlive, signalOwn } from '../support/processes.ts';
import { eventually } from '../support/sandbox.ts';
import { bash, report, steps } from '../support/scripted-model.ts';
import { MONDAY, nightly, type Rig, repositoryWithCoder } from './rig.ts';

async function revise(box: Rig, id: string, command: string) {
  box.does(command);
  await box.aweek.results.revise({ id, text: 'Again.' });
  await box.tick();
}

const pathsOf = async (box: Rig, id: string) => (await box.show(id)).change.files.map(({ path }) => path);

test("the owner's commit stays unchecked through a discard and its undoing", async () => {
  const box = await repositoryWithCoder();
  const id = await box.change('echo more >> a.txt', { verify: '! grep -q ghp_ b.txt' });
  box.git('checkout', '-q', `aweek/coder/${id}`);
  box.commit('b.txt', `ghp_${'a1'.repeat(18)}\n`);
  box.git('checkout', '-q', 'main');
  await box.discard(id);
  await box.aweek.results.restore({ id });
  expect((await box.show(id)).change.warnings).toEqual([
    'Its commits hold a secret, in "b.txt".',
    'Its branch has moved since the run, and no check has seen that.',
  ]);
  await expect(box.accept(id)).rejects.toMatchObject({ code: 'ECHECK_FAILED' });
});

test('a commit that the owner has since dropped from the base does not come back unseen', async () => {
  const box = await repositoryWithCoder();
  box.git('branch', 'release');
  box.commit('dropped.txt', 'oops\n');
  const id = await box.change('echo more >> a.txt');
  await box.show(id);
  const brings = (base: string) => `It also brings 1 commit that it started from, and that ${base} does not have.`;
  await expect(box.aweek.results.accept({ id, into: 'release' })).rejects.toThrow(brings('release'));
  box.git('reset', '-q', '--hard', 'HEAD^');
  await expect(box.accept(id)).rejects.toMatchObject({ code: 'ESTALE_HEAD' });
  expect((await box.show(id)).change.warnings).toEqual([brings('main')]);
  expect((await box.accept(id)).merged.base).toBe('main');
});

test('a setup that a conflict breaks is left to the agent, and runs again before the check', async () => {
  const worktreeSetup = 'echo half > debris; ! grep "<<<<" a.txt && cp a.txt installed';
  const box = await repositoryWithCoder({ config: { worktreeSetup } });
  const id = await box.change('echo agent > a.txt', { verify: 'grep -qE "one|both" installed' });
  box.commit('a.txt', 'owner\n');
  await expect(box.accept(id)).rejects.toMatchObject({ code: 'ECONFLICT' });
  await revise(box, id, 'echo both > a.txt');
  expect(await box.task(id)).toMatchObject({ status: 'completed', verified: true });
  expect(box.model.requests.at(-1).prompt).toContain('The worktreeSetup command');
  expect(await pathsOf(box, id)).toEqual(['a.txt']);
});

test('what a killed or failed setup leaves is no part of the change, and the version before it can be accepted', async () => {
  const worktreeSetup = 'echo half > debris; echo rewritten > b.txt; . "$AWEEK_PROJECT_DIR/../rest"';
  const box = await repositoryWithCoder({ config: { worktreeSetup } });
  box.write('../rest', `echo $$ $PPID > ${box.root}/pids; mv ${box.root}/pids ${box.root}/halfway; exec sleep 600`);
  box.does('echo more >> a.txt');
  const id = await box.plan('coder');
  await box.cli(['heartbeat']);
  await eventually(() => existsSync(box.path('../halfway')));
  const [setup, worker] = box.read('../halfway').split(' ').map(Number);
  signalOwn(box, worker, 'SIGKILL');
  await eventually(() => !isAlive(worker) && !isAlive(setup));
  box.write('../rest', 'true');
  await box.tick();
  expect(await pathsOf(box, id)).toEqual(['a.txt']);

  box.write('../rest', 'false');
  await revise(box, id, 'true');
  expect([(await box.task(id)).status, await pathsOf(box, id)]).toEqual(['failed', ['a.txt']]);
  await box.accept(id);
  expect([box.read('a.txt'), box.read('b.txt'), box.branches()]).toEqual(['one\nmore\n', 'two\n', []]);
});

test("a routine's run does not overwrite a revision made while it waited, and names discarded work that it holds", async () => {
  const box = await repositoryWithCoder({ now: MONDAY });
  const night = await nightly(box);
  const waits = async () => {
    box.model.script = steps(bash('echo next >> b.txt'), report('blocked', 'Which version?'), 'Asked.');
    const id = await night();
    return async () => {
      box.does('true');
      await box.aweek.tasks.answer({ id, answer: 'Five.' });
      await box.tick();
      return id;
    };
  };
  box.does('echo bump >> a.txt');
  const first = await night();
  let goOn = await waits();
  await revise(box, first, 'echo revised >> a.txt');
  const second = await goOn();
  expect([box.git('show', `aweek/coder/${first}:a.txt`), await box.inbox()]).toEqual([
    'one\nbump\nrevised',
    [`change ${first}`, `change ${second}`],
  ]);

  goOn = await waits();
  await box.discard(second);
  expect((await box.show(await goOn())).change.warnings).toEqual([
    `It includes the change of ${second}, which was discarded.`,
  ]);
});

test('a revision that undoes everything is shown as that, with the ignored files that it left', async () => {
  const box = await repositoryWithCoder({ files: { 'a.txt': 'one\n', '.gitignore': '*.log\n' } });
  const id = await box.change('echo more >> a.txt');
  await revise(box, id, 'echo one > a.txt; echo x > out.log');
  expect([box.branches(), await box.inbox()]).toEqual([[], []]);
  expect(await type(box, ['show', id, '--changes'])).toContain('\n-more');
  expect(await type(box, ['show', id, '--earlier', '1'])).toContain('\n+more');
  expect(await type(box, ['show', id])).toContain('Ignored by git, and removed with the worktree: out.log');
});

test("the owner's git settings neither stop the commit nor hide a part of it", async () => {
  const box = await repositoryWithCoder();
  const settings = 'core.autocrlf=true core.safecrlf=true commit.gpgsign=true merge.ff=only diff.ignoreSubmodules=all';
  for (const setting of settings.split(' ')) box.git('config', ...setting.split('='));
  const link = 'mkdir lib; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib';
  const id = await box.change(`echo new > new.txt; ${link}`);
  expect(await pathsOf(box, id)).toEqual(['lib', 'new.txt']);
  box.git('commit', '-q', '--no-gpg-sign', '--allow-empty', '-m', 'Move on');
  await box.accept(id);
  expect(box.read('new.txt')).toBe('new\r\n');
});

// Other systems refuse such a name.
test.runIf(process.platform === 'linux')('a file whose name is not UTF-8 is committed with the rest', async () => {
  const box = await repositoryWithCoder();
  const id = await box.change(String.raw`echo x > $(printf 'caf\351[1]'); echo more >> a.txt`);
  expect(await pathsOf(box, id)).toEqual(['a.txt', 'caf\uFFFD[1]']);
});

test('a change whose repository is gone can still be read and discarded', async () => {
  const box = await repositoryWithCoder();
  const id = await box.change('echo more >> a.txt');
  rmSync(box.path('.git'), { recursive: true });
  expect((await box.show(id)).change.warnings).toEqual(['Git no longer has its commit, so there is no diff.']);
  await expect(box.accept(id)).rejects.toThrow('Git no longer has the change');
  await box.discard(id);
  expect(await box.inbox()).toEqual([]);
});
