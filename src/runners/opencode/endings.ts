// The endings that both versions of OpenCode share.

import type { Ending } from '../../core/outcome/ending.ts';
import { CUT_OFF, DECLINED } from '../cli.ts';

/** The ending that follows from the last step's finish reason. */
export function endingOfStep(reason: string | undefined, text: string): Ending {
  if (reason === 'stop') return { kind: 'finished', text };
  if (reason === 'content-filter') return DECLINED;
  if (reason === 'length') return CUT_OFF;
  const message = `OpenCode stopped before the model had finished (${reason ?? 'no answer'}).`;
  return { kind: 'fault', message, transient: true };
}

export const UNGATED: Ending = {
  kind: 'outage',
  cause: 'unsupported',
  message:
    'OpenCode does not wait for aweek before each step, so no budget would hold. A plugin or a managed setting may be overriding the configuration that aweek gives it.',
};

/** For a run that OpenCode would have given to a free public model which nobody chose. */
export const ONLY_FREE_MODELS: Ending = {
  kind: 'outage',
  cause: 'logged-out',
  message:
    'It would use a free public model, whose terms may allow training. aweek uses one only if you name it with `aweek config model`.',
};
