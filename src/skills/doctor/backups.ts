import {
  describeSnapshot,
  describeVanished,
  findLoss,
  hasAgents,
  ownVault,
  RESTORE,
  vanishedFrom,
} from '../../backup/losses.ts';
import { Repository } from '../../backup/repository.ts';
import { leftOutOf, type Vault } from '../../backup/state.ts';
import { formatSize } from '../../core/size.ts';
import { plural } from '../../core/text/text.ts';
import { MEBIBYTE } from '../../files/text-file.ts';
import { holderOf } from '../../process/lock-holder.ts';
import { isSetUp } from '../../store/config.ts';
import { heldUp } from '../../store/lock-holder.ts';
import type { Context } from '../operation.ts';
import { type Check, fail, ok, warn } from './check.ts';

const NAME = 'backups';

function checkVault(context: Context, vault: Vault): Check[] {
  const checks: Check[] = [];
  const holder = holderOf(vault.lockFile);
  if (holder?.isStopped) {
    const { message, hint } = heldUp(vault.lockFile, holder);
    checks.push(warn(NAME, message, hint));
  }
  const failure = vault.read('failure');
  if (failure)
    checks.push(warn(NAME, `The last snapshot failed. ${failure.message}`, 'Then run `aweek backup` to try again.'));
  const state = vault.read('state');
  if (!state?.latest)
    return checks.length > 0 ? checks : [ok(NAME, 'There is no snapshot yet. The next heartbeat takes one.')];

  // Asking git shows that the repository can still be read.
  const repository = Repository.of(vault, context.env);
  const snapshots = repository.snapshots();
  const { bytes } = repository.usage();
  if (!snapshots.some(({ id }) => id === state.latest?.id))
    return [
      ...checks,
      warn(NAME, `The last snapshot is gone from ${vault.folder}.`, 'Run `aweek backup` to take another.'),
    ];
  const leftOut = leftOutOf(state);
  if (leftOut)
    checks.push(warn(NAME, leftOut, 'Copy what you need of that yourself, or raise backupLimitMb if it does not fit.'));
  if (bytes > context.config.backupLimitMb * MEBIBYTE)
    checks.push(
      warn(
        NAME,
        `Snapshots take ${formatSize(bytes)}, so only the last is kept.`,
        'Raise backupLimitMb with `aweek config`.',
      ),
    );
  const summary = `The last change was saved at ${describeSnapshot(state.latest)}. ${plural(snapshots.length, 'snapshot')} in ${vault.folder}, ${formatSize(bytes)}.`;
  return [ok(NAME, summary), ...checks];
}

export async function checkBackups(context: Context): Promise<Check[]> {
  const { project, env } = context;
  const vanished = vanishedFrom(project.dir, env);
  if (!isSetUp(project)) return vanished ? [fail(NAME, describeVanished(vanished), `Run \`${RESTORE}\`.`)] : [];
  const checks: Check[] = [];
  const loss = await findLoss(project, env);
  if (loss) checks.push(fail(NAME, loss.message, `Run \`${loss.mend}\`.`));
  const vault = ownVault(project, env);
  if (!vault) return [ok(NAME, 'The next heartbeat takes a snapshot.')];
  if (vanished && hasAgents(vanished.latest)) {
    const message = `An earlier project vanished from this folder. Its backup is from ${describeSnapshot(vanished.latest)}.`;
    checks.push(
      warn(NAME, message, `Run \`${RESTORE} ${vanished.latest.id}\`, or \`aweek teardown backups\` to be rid of it.`),
    );
  }
  return [...checks, ...checkVault(context, vault)];
}
