// Applying a team's files. A preview stages the very same writes and drops them, so it shows just what would be stored.
import { createHash } from 'node:crypto';
import { Type } from '@sinclair/typebox';
import { AweekError } from '../../core/errors.ts';
import { Text } from '../../core/fields.ts';
import { MASKED } from '../../core/secrets/mask.ts';
import { differenceOf, type TeamChange } from '../../core/team/difference.ts';
import { changeLines, summaryOf } from '../../core/team/difference-text.ts';
import { holdsMask } from '../../core/team/portable.ts';
import type { Fields } from '../../core/team/team.ts';
import { Transaction } from '../../store/files.ts';
import type { FromFile } from '../hire/from-file.ts';
import type { Context } from '../operation.ts';
import { borderOf } from './border.ts';
import { currentTeam } from './current.ts';
import { type IdentityWrite, withIdentityWrites } from './identities.ts';
import type { Request, Stage } from './stage.ts';
import { stageAgents } from './stage-agents.ts';
import { stageNames, stageRoutines } from './stage-routines.ts';
import { stageResultLists, stageSettings } from './stage-settings.ts';

export const Digest = Type.Optional(Text(64, 'From the preview. It refuses if the changes are no longer the same'));

export interface Difference {
  source: string;
  changes: TeamChange[];
  /** What the project has and the files lack. It stays as it is. */
  kept: { agents: string[]; routines: string[] };
  notes: string[];
  /** Stands for the changes and their notes. */
  digest: string;
}

export interface Staged {
  difference: Difference;
  identities: ReadonlyMap<string, IdentityWrite>;
  taken: FromFile[];
}

/** A new agent's identity file may be there already, as a subagent that was never hired. */
function withLostText(change: TeamChange, identities: Staged['identities']): TeamChange {
  const lost = change.kind === 'agent' && change.action === 'add' && identities.get(change.name)?.replaces;
  if (!lost) return change;
  const texts: Fields = { description: lost.description, prompt: lost.systemPrompt };
  const fields = change.fields.map((each) =>
    texts[each.field] && texts[each.field] !== each.to ? { ...each, from: texts[each.field] } : each,
  );
  return { ...change, fields };
}

function stageTeam(tx: Transaction, context: Context, request: Request): Staged {
  const { team, label, ignored } = request.source;
  const stage: Stage = { ...request, tx, context, border: borderOf(context), notes: [], taken: [] };
  const renames = stageNames(stage, currentTeam(tx, context));
  const before = currentTeam(tx, context);
  stageSettings(stage, before);
  const identities = stageAgents(stage, before);
  stageResultLists(stage, stageRoutines(stage, before));
  const after = currentTeam(tx, context, new Map([...identities].map(([slug, { identity }]) => [slug, identity])));

  const changes = differenceOf(before, after).map((change) => withLostText(change, identities));
  const masked = changes.filter(({ fields }) => fields.some(({ to }) => holdsMask(to)));
  const notes = [
    ...renames,
    ...stage.notes,
    ...masked.map(({ kind, name }) => `${name || kind} has ${MASKED} where an export left a secret out.`),
    ...ignored.map((path) => `${label}/${path} is left out.`),
  ];
  const kept = {
    agents: [...after.agents.keys()].filter((slug) => !team.agents.has(slug)),
    routines: [...after.stored].flatMap(([name, { agent }]) =>
      team.agents.has(agent) && !team.routines.has(name) ? name : [],
    ),
  };
  const digest = createHash('sha256')
    .update(JSON.stringify([changes, notes]))
    .digest('hex');
  return { difference: { source: label, changes, kept, notes, digest }, identities, taken: stage.taken };
}

export function previewTeam(context: Context, request: Request): Difference {
  return stageTeam(new Transaction(context.project.dir), context, request).difference;
}

/** For a caller that has shown no preview: every command, all wider access and the notes, and then the whole in a sentence. */
export function consequenceOf({ changes, notes }: Difference): string {
  const cautions = changes
    .map((change) => ({ ...change, fields: change.fields.filter(({ caution }) => caution) }))
    .filter(({ fields, action }) => fields.length > 0 || action === 'remove');
  return [...cautions.flatMap(changeLines), ...notes, summaryOf(changes)].join('\n');
}

/** All or nothing. `confirm` refuses by throwing. */
export function applyTeam(
  context: Context,
  request: Request & { digest?: string },
  confirm: (difference: Difference) => void,
): Staged {
  return withIdentityWrites((write) =>
    context.project.transact((tx) => {
      const staged = stageTeam(tx, context, request);
      if (request.digest !== undefined && request.digest !== staged.difference.digest)
        throw new AweekError(
          'ECHANGED',
          `${request.source.label} or the project has changed since the difference was shown.`,
          'Look at it again. Nothing was changed.',
        );
      confirm(staged.difference);
      for (const file of staged.identities.values()) write(file);
      return staged;
    }),
  );
}
