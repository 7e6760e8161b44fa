import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backedUpTeam, contentOf, git, latestId, restore, snapshotsOf, usedBy } from './support/backed-up.ts';
import type { Sandbox } from './support/sandbox.ts';

const LONG_HANG = 900_000;
const NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, 'support/kill-at-write.cjs'))}`;
const PLAN = '.aweek/agents/writer/plan.md';

/** Runs the command with a kill at its first write, then at its second, until it gets through. */
async function killAtEveryWrite(
  box: Sandbox,
  args: string[],
  { before, after }: { before(nth: number): unknown; after(nth: number): Promise<void> },
) {
  for (let nth = 1; ; nth++) {
    await before(nth);
    const { code, stderr } = await box.cli(args, { env: { NODE_OPTIONS, TEST_KILL_AT: String(nth) } });
    await after(nth);
    if (code !== null) return expect([code, nth > 10], stderr).toEqual([0, true]);
  }
}

test(
  'a kill at any write of a backup leaves a whole snapshot and a whole archive, and the next backup catches up',
  async () => {
    const { box, folder } = await backedUpTeam({ config: { backupLimitMb: 1 } });
    const file = join(box.root, 'team.bundle');
    const inVault = (...args: string[]) => git(box, '--git-dir', join(folder, 'snapshots.git'), ...args);
    const strategies = async () => {
      const id = await latestId(box);
      return ['writer', 'editor'].map((slug) => inVault('show', `${id}:.aweek/agents/${slug}/plan.md`));
    };
    const edit = (text: string) => {
      // Two of these pass the limit, so that each backup also drops snapshots and packs the rest.
      box.write('.aweek/reviews/large.md', randomBytes(600_000));
      for (const slug of ['writer', 'editor']) box.write(`.aweek/agents/${slug}/plan.md`, text);
    };
    edit('edit 0');
    await box.aweek.backup.create({ file });
    await killAtEveryWrite(box, ['backup', file, '--yes'], {
      before: (nth) => edit(`edit ${nth}`),
      async after(nth) {
        expect([nth - 1, nth].map((edit) => Array(2).fill(`edit ${edit}`))).toContainEqual(await strategies());
        git(box, 'bundle', 'verify', '--quiet', file);
        await box.aweek.backup.create();
        expect(await strategies()).toEqual(Array(2).fill(`edit ${nth}`));
      },
    });
    inVault('fsck', '--strict');
    const content = contentOf(box);
    git(box, 'clean', '-fdxq');
    await restore(box);
    expect(contentOf(box)).toEqual(content);
  },
  LONG_HANG,
);

test(
  'a kill at any write of a restore leaves no project or the whole of it, and the next restore finishes',
  async () => {
    const { box, done } = await backedUpTeam();
    await box.aweek.manage.delete({ agent: 'editor', deleteIdentity: true, confirmed: true });
    await box.tick();
    const [content, used] = [contentOf(box), await usedBy(box, 'writer')];
    await killAtEveryWrite(box, ['restore', '--yes'], {
      before: () => git(box, 'clean', '-fdxq'),
      async after() {
        const seen = await usedBy(box, 'writer').catch(({ hint }) => hint);
        expect(seen).toEqual(typeof seen === 'number' ? used : expect.stringContaining('aweek restore'));
        await restore(box);
        expect(contentOf(box)).toEqual(content);
      },
    });
    await box.tick();
    expect(await box.task(done)).toMatchObject({ status: 'completed', runs: [expect.anything()] });
  },
  LONG_HANG,
);

test(
  'a kill at any write of a return to an older snapshot loses neither what it replaces nor what was finished',
  async () => {
    const { box, folder } = await backedUpTeam();
    box.write(PLAN, 'old');
    const later = await box.plan('writer');
    const { id } = await box.aweek.backup.create();
    await box.tick();
    const used = await usedBy(box, 'writer');
    await killAtEveryWrite(box, ['restore', id, '--yes'], {
      async before(nth) {
        box.write(PLAN, `new ${nth}`);
        await box.aweek.manage.configure({ agent: 'writer', weeklyTokenLimit: 5000 + nth });
      },
      async after(nth) {
        if (box.read(PLAN) !== `new ${nth}`) {
          const kept = (await snapshotsOf(box)).find(({ kind }) => kind === 'replaced');
          expect(box.read(PLAN)).toBe('old');
          expect(git(box, '--git-dir', join(folder, 'snapshots.git'), 'show', `${kept.id}:${PLAN}`)).toBe(`new ${nth}`);
        }
        expect([await usedBy(box, 'writer'), (await box.task(later)).status]).toEqual([used, 'completed']);
      },
    });
    expect(box.read(PLAN)).toBe('old');
  },
  LONG_HANG,
);
