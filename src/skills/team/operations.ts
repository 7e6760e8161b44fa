import { Type } from '@sinclair/typebox';
import { Text } from '../../core/fields.ts';
import { Confirmed, operation, requireConfirmation } from '../operation.ts';
import { applyTeam, consequenceOf, Digest, previewTeam } from './apply.ts';
import { exportTeam } from './export.ts';
import { readSource } from './source.ts';
import { warningsAfter } from './warnings.ts';

const whatToApply = {
  source: Text(4096, "A team's folder, or a git address, which may end in #folder"),
  prune: Type.Optional(Type.Boolean({ description: "Remove those routines of the files' agents that the files lack" })),
};

export const operations = {
  export: operation({
    summary: 'Writes agents, strategies, settings and routines to a folder, with no state and no secrets',
    effect: 'write',
    input: { folder: Text(4096), confirmed: Confirmed },
    handler: (input, context) => exportTeam(context, input),
  }),

  diff: operation({
    summary: "Shows what applying a team's files would change, with every command and all wider access",
    effect: 'read',
    input: whatToApply,
    handler: async ({ source, prune }, context) =>
      previewTeam(context, { source: await readSource(source, context), prune }),
  }),

  apply: operation({
    summary: "Makes the project's agents, strategies, settings and routines match a team's files",
    effect: 'destructive',
    asksItself: true,
    wakes: true,
    input: { ...whatToApply, digest: Digest, confirmed: Confirmed },
    async handler({ source, confirmed, ...rest }, context) {
      const request = { ...rest, source: await readSource(source, context) };
      const { difference } = applyTeam(context, request, (staged) => {
        if (staged.changes.length > 0) requireConfirmation({ confirmed }, consequenceOf(staged));
      });
      return { ...difference, warnings: await warningsAfter(difference, context) };
    },
  }),
};
