import { operation } from '../operation.ts';
import { foresee } from '../tasks/view.ts';
import { viewDecision } from './decisions.ts';

export const operations = {
  dryRun: operation({
    summary: 'Shows what a tick would start, skip and leave waiting, and why',
    effect: 'read',
    input: {},
    handler(_, context) {
      const decision = foresee(context);
      return { ...viewDecision(decision), issues: decision.issues };
    },
  }),
};
