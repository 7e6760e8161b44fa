// Choosing what to restore from, and restoring it.
import { AweekError } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';
import { ensureIdentity, identityOf } from '../store/identity.ts';
import type { Project } from '../store/project.ts';
import { relinkLatest } from '../store/records/latest.ts';
import { refuseOtherVersions } from '../store/versions.ts';
import { apply, keepReplaced } from './apply.ts';
import { withArchive } from './archive.ts';
import { isIntact } from './intact.ts';
import { hasAgents, ownVault, vanishedFrom, vaultsAt } from './losses.ts';
import { agentOf, CONFIG, formerPath, PROJECT_IDENTITY } from './paths.ts';
import { type Layer, type Plan, pathsOf, planRepair, planRollback } from './plan.ts';
import { Repository } from './repository.ts';
import { lastWith, latestOf } from './retention.ts';
import { takeSnapshot, withVault } from './snapshot.ts';
import { type Snapshot, Vault } from './state.ts';

export interface Source {
  snapshot: Snapshot;
  layer: Layer;
  /** Absent for an archive. */
  vault?: Vault;
  /** Only what is missing is put back. */
  repairs?: boolean;
}

export interface Restoration {
  from: Snapshot;
  /** Whether it only puts back what is missing or damaged. */
  repairs: boolean;
  /** Relative to the project. */
  files: string[];
  /** The id of the snapshot that holds what was written over. */
  replacedIn?: string;
  /** Deliverables that could not be put back. */
  skipped: string[];
}

function sourceIn(vault: Vault, env: Environment, snapshot: Snapshot): Source {
  const repository = Repository.of(vault, env);
  return { snapshot, vault, layer: { repository, files: repository.files(snapshot.tree) } };
}

function named(project: Project, env: Environment, id: string): Source {
  for (const vault of vaultsAt(project, env)) {
    const snapshot = Repository.of(vault, env)
      .snapshots()
      .find((each) => each.id === id);
    if (snapshot) return sourceIn(vault, env, snapshot);
  }
  throw new AweekError('EUNKNOWN_BACKUP', `There is no snapshot "${id}".`, 'See their ids with `aweek backup list`.');
}

/**
 * The project's own latest snapshot. If that would restore nothing and an earlier project has vanished from this
 * folder, the earlier project's instead.
 */
function latest(project: Project, env: Environment): Source {
  const own = ownVault(project, env);
  const vanished = vanishedFrom(project.dir, env);
  const candidates = vaultsAt(project, env).flatMap((vault) => {
    const snapshot = latestOf(Repository.of(vault, env).snapshots());
    return snapshot ? { vault, snapshot, repairs: !own || vault.projectId === own.projectId } : [];
  });
  const earlier = candidates.find(({ vault }) => vault.projectId === vanished?.vault.projectId);
  const [first] = own ? candidates : [earlier ?? candidates[0]];
  if (!first) {
    const hint = 'One is taken at every heartbeat, and by `aweek backup`. For an archive, run `aweek restore FILE`.';
    throw new AweekError('ENO_BACKUP', `There is no snapshot of a project in ${project.dir}.`, hint);
  }
  const source = { ...sourceIn(first.vault, env, first.snapshot), repairs: first.repairs };
  const isHidden = own && earlier && earlier !== first && hasAgents(earlier.snapshot);
  if (!isHidden || (source.repairs && pathsOf(planFor(project, env, source)).length > 0)) return source;
  return sourceIn(earlier.vault, env, earlier.snapshot);
}

/** Oldest first: the last of each agent that has been deleted since, and the latest of each project concerned. */
function laterLayers(project: Project, env: Environment, { vault, snapshot }: Source): Layer[] {
  const present = ownVault(project, env) ?? vanishedFrom(project.dir, env)?.vault;
  const vaults = new Map([vault, present].flatMap((each) => (each ? [[each.projectId, each] as const] : [])));
  return [...vaults.values()].flatMap((each) => {
    const all = Repository.of(each, env).snapshots();
    const last = latestOf(all);
    const ofDeleted = Object.keys(snapshot.agents).flatMap((slug) => {
      const home = lastWith(all, slug);
      if (!home || home === last) return [];
      const { repository, files } = sourceIn(each, env, home).layer;
      return { repository, files: files.filter(({ path }) => agentOf(path) === slug || path === formerPath(slug)) };
    });
    return [...ofDeleted, ...(last ? [sourceIn(each, env, last).layer] : [])];
  });
}

function planFor(project: Project, env: Environment, source: Source): Plan {
  const plan = source.repairs
    ? planRepair(project, env, source.snapshot, source.layer)
    : planRollback(project, env, source.layer, laterLayers(project, env, source), Date.now());
  // The project becomes the snapshot's, with its worktrees and backups, in the folder where it is now.
  plan.records.delete(PROJECT_IDENTITY);
  const id = source.vault?.projectId;
  if (id && id !== ownVault(project, env)?.projectId)
    plan.records.set(PROJECT_IDENTITY, () => `${JSON.stringify({ id, dir: project.dir })}\n`);
  return plan;
}

export interface RestoreRequest {
  id?: string;
  /** An archive's absolute path. */
  file?: string;
  /** Is told what would be done, and throws unless the owner has agreed. */
  confirm(restoration: Restoration): void;
}

async function restoreFrom(
  project: Project,
  env: Environment,
  source: Source,
  request: RestoreRequest,
): Promise<Restoration> {
  const outcomeOf = (plan: Plan): Restoration => ({
    from: source.snapshot,
    repairs: source.repairs === true,
    files: pathsOf(plan).sort(),
    skipped: [],
  });
  request.confirm(outcomeOf(planFor(project, env, source)));

  // This also finishes a restore that was cut short.
  project.create();
  project.transact(() => {});
  const own = ownVault(project, env);
  if (own && !source.repairs && isIntact(project, env, CONFIG))
    await withVault(own, () => takeSnapshot(project, env, own, true));
  const vault = source.vault ?? new Vault(env, identityOf(project, env).id);
  const restoration = await withVault(vault, () => {
    const plan = planFor(project, env, source);
    const replacedIn = keepReplaced(project, env, plan, Repository.of(vault, env))?.id;
    // The project continues under the snapshot's id, so its old id must not be reported as vanished.
    if (own && own.projectId !== vault.projectId) own.remove('state');
    vault.remove('announced');
    return { ...outcomeOf(plan), replacedIn, skipped: apply(project, env, plan) };
  });
  ensureIdentity(project, env);
  project.transact(relinkLatest);
  return restoration;
}

export async function restore(project: Project, env: Environment, request: RestoreRequest): Promise<Restoration> {
  const { id, file } = request;
  refuseOtherVersions(project);
  if (file) return withArchive(file, env, (source) => restoreFrom(project, env, source, request));
  return restoreFrom(project, env, id ? named(project, env, id) : latest(project, env), request);
}
