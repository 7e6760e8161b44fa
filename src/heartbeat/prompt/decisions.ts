// What a run is told of the calls that need the owner's yes, and of the answers that it has had.

import { exceptedBy } from '../../core/access/exceptions.ts';
import { MASKED } from '../../core/secrets/mask.ts';
import type { Decision } from '../../core/task/decisions.ts';
import { exactLine } from '../../core/text/pattern.ts';
import { clip } from '../../core/text/text.ts';
import type { Bounds } from '../../runners/runner.ts';

const PATTERNS_ROOM = 1000;

export function describeAsking({ ask = [], decisions }: Bounds): string {
  const asked = ask.filter((pattern) => exceptedBy(pattern) === undefined);
  if (!decisions || asked.length === 0) return '';
  const listed = clip(asked.map((pattern) => `\`${exactLine(pattern) ?? pattern}\``).join(', '), PATTERNS_ROOM);
  return `You may also use these, but the owner approves each call first: ${listed}. Do not ask beforehand. Make the call once all else is ready, and aweek shows it to them.`;
}

/** A call is one line of JSON, which nothing in it can end. */
export function describeDecisions(decisions: readonly Decision[]): string {
  return decisions.map((decision) => `${headingOf(decision)}\n${decision.call}`).join('\n\n');
}

function headingOf({ answer, usedAt, reason, call }: Decision): string {
  if (answer === 'denied')
    return `The owner denied this call. Do not make it, or do the same another way.${reason ? ` They said: ${reason}` : ''}`;
  if (usedAt)
    return 'You were allowed this call, and have made it. If you did not see its result, check before you repeat it.';
  const secrets = call.includes(MASKED) ? ` Put back the value that ${MASKED} stands for.` : '';
  const often = answer === 'once' ? 'once' : 'from now on';
  return `The owner allows this call ${often}. aweek has not made it for you: make it now, with exactly these arguments.${secrets}`;
}
