import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Type } from '@sinclair/typebox';
import { writeArchive } from '../../backup/archive.ts';
import { describeSnapshot, ownVault, vaultsAt } from '../../backup/losses.ts';
import { Repository } from '../../backup/repository.ts';
import { type Restoration, restore } from '../../backup/restore.ts';
import { takeSnapshot, tidy, withVault } from '../../backup/snapshot.ts';
import { leftOutOf, type Snapshot, Vault } from '../../backup/state.ts';
import { AweekError, invalidInput } from '../../core/errors.ts';
import { Text } from '../../core/fields.ts';
import { clip, plural } from '../../core/text/text.ts';
import { backUp } from '../../heartbeat/back-up.ts';
import { installedHeartbeat } from '../../service/installed.ts';
import type { Warning } from '../../service/job.ts';
import { ensureIdentity } from '../../store/identity.ts';
import { Confirmed, type Context, operation, requireConfirmation } from '../operation.ts';
import { checkDestination, insideProject } from './destination.ts';

const MAX_LISTED = 50;

const viewOf = ({ id, at, kind, agents }: Snapshot): Pick<Snapshot, 'id' | 'at' | 'kind'> & { agents: string[] } => ({
  id,
  at,
  kind,
  agents: Object.keys(agents).sort(),
});

function consequenceOf({ from, repairs, files }: Restoration, file: string | undefined): string {
  const source = `${file ?? `the snapshot ${from.id}`} (${describeSnapshot(from)})`;
  if (files.length === 0) return `The project lacks nothing from ${source}, so this changes nothing.`;
  const named = files.length <= 3 ? clip(files.join(', '), 300) : plural(files.length, 'file');
  if (repairs) return `This puts back ${named} from ${source}.`;
  const trust = file ? ' Its tasks and commands will run here, so it must be one that you trust.' : '';
  return `This returns settings, plans, memory and identities to ${source}, changing ${named}. Finished work and spend stay.${trust}`;
}

function afterArchive({ project }: Context): Warning[] {
  const heartbeat = {
    message: 'No heartbeat is installed here. If the original still has one, each will run the tasks that they share.',
    mend: 'Run `aweek teardown heartbeat` there, and `aweek service install` here.',
  };
  return installedHeartbeat(project.dir) ? [] : [heartbeat];
}

export const operations = {
  create: operation({
    summary: 'Takes a snapshot now, and writes it as one archive that restores on any machine',
    effect: 'write',
    input: {
      file: Type.Optional(Text(4096, "Where to write it; unset, beside the project's snapshots, in place of the last")),
      secrets: Type.Optional(
        Type.Boolean({ description: "Include each .env, Slack's tokens, notifyCommand and pingUrl" }),
      ),
      confirmed: Confirmed,
    },
    async handler(input, { project, env, config }) {
      const vault = new Vault(env, ensureIdentity(project, env));
      const file = input.file
        ? checkDestination(resolve(input.file), input)
        : vault.path(`${basename(project.dir)}.bundle`);
      const state = await withVault(vault, () => {
        const taken = takeSnapshot(project, env, vault, true);
        tidy(env, vault, taken, config.backupLimitMb);
        return taken;
      });
      const snapshot = state.latest;
      if (!snapshot) throw new AweekError('ENO_BACKUP', 'No file of the project could be read.', 'Run `aweek doctor`.');
      const secrets = input.secrets === true;
      const omitted = await writeArchive(project, env, { from: Repository.of(vault, env), snapshot, file, secrets });
      const leftOut = leftOutOf(state);
      const warnings = insideProject(file, project.dir);
      if (leftOut) warnings.push({ message: leftOut, mend: 'Copy whatever you need of that yourself.' });
      return {
        id: snapshot.id,
        snapshot: viewOf(snapshot),
        file,
        bytes: statSync(file).size,
        secrets,
        omitted,
        warnings,
      };
    },
  }),

  list: operation({
    summary: "Lists the project's snapshots, newest first, and then those of any earlier project in its folder",
    effect: 'read',
    beforeSetup: true,
    input: {},
    handler(_, { project, env }) {
      const vaults = vaultsAt(project, env);
      const own = ownVault(project, env) ?? vaults[0];
      const snapshots = vaults.flatMap((vault) =>
        Repository.of(vault, env)
          .snapshots()
          .map((snapshot) => ({ ...viewOf(snapshot), earlierProject: vault.projectId !== own?.projectId })),
      );
      return { snapshots, folder: own?.folder, bytes: own ? Repository.of(own, env).usage().bytes : 0 };
    },
  }),

  restore: operation({
    summary:
      'Puts back what has vanished, from the latest snapshot; or returns to the snapshot or archive that is named. Finished work and spend always stay',
    effect: 'destructive',
    asksItself: true,
    beforeSetup: true,
    wakes: true,
    input: {
      id: Type.Optional(Text(64, 'A snapshot from `backup list`')),
      file: Type.Optional(Text(4096, 'An archive from `backup create`')),
      confirmed: Confirmed,
    },
    async handler(input, context) {
      const { project, env } = context;
      if (input.id && input.file)
        throw invalidInput('Both a snapshot and an archive are named.', 'Give "id" or "file".');
      const file = input.file && resolve(input.file);
      const confirm = (planned: Restoration): void => requireConfirmation(input, consequenceOf(planned, file));
      const { from, files, replacedIn, skipped } = await restore(project, env, { id: input.id?.trim(), file, confirm });
      await backUp(project, env);
      const warnings = file ? afterArchive(context) : [];
      if (skipped.length > 0)
        warnings.push({
          message: `${plural(skipped.length, 'deliverable')} could not be put back, such as ${skipped[0]}.`,
          mend: `Move away what is in its place, then run \`aweek restore ${file ? 'FILE' : from.id}\`.`,
        });
      const restored = files.filter((path) => !skipped.includes(path));
      return {
        from: viewOf(from),
        restored: restored.length,
        files: restored.slice(0, MAX_LISTED),
        replacedIn,
        warnings,
      };
    },
  }),
};
