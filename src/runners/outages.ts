// Recognising an outage in a provider's answer, and describing one.

import type { RunnerName } from '../core/fields.ts';
import type { Ending } from '../core/outcome/ending.ts';
import type { Explanation } from '../core/schedule/explain.ts';
import type { OutageCause } from '../core/schedule/outage.ts';
import { RUNNERS } from './descriptions.ts';

/** Anthropic gives these the status and type of any bad request. Only the error's message tells. */
const WORDINGS: [RegExp, OutageCause][] = [
  [/Your credit balance is too low/i, 'no-credit'],
  [/reached your specified (workspace )?API usage limits|out of extra usage/i, 'usage-limit'],
];

/** How the CLIs word a request that reached no server, or not the right one, where they give no field for it. */
export const UNREACHABLE =
  /^(API Error: )?(Cannot connect to API|Unable to connect|Connection (error|refused))|\b(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|ENETDOWN|EHOSTUNREACH|ETIMED?OUT|ESERVFAIL|ERR_TLS_\w+)\b|self.signed certificate|certificate has expired|unable to (verify the first|get local issuer) certificate/;

/** The ending for a request that the provider turned down with a 4xx. A 403 may be about this one input. */
export function endingOfRefusal(status: number, message: string): Ending {
  const byStatus: Record<number, OutageCause> = { 401: 'logged-out', 402: 'no-credit', 429: 'usage-limit' };
  const cause = byStatus[status] ?? WORDINGS.find(([wording]) => wording.test(message))?.[1];
  return cause ? { kind: 'outage', cause, message } : { kind: 'fault', message, transient: false, refused: true };
}

export function describeOutage(runner: RunnerName, cause: OutageCause, machine?: string): Required<Explanation> {
  const { title, loginCommand } = RUNNERS[runner];
  const [state, mend = 'aweek doctor'] = {
    'logged-out': ['is logged out', loginCommand],
    'no-credit': ['is out of credit'],
    'usage-limit': ['is over its usage limit'],
    offline: ['cannot reach its provider'],
    'not-installed': [`is not on the ${machine ? 'worker' : 'heartbeat'}'s PATH`],
    unsupported: ['cannot be driven by aweek as it is installed'],
    'not-taken': ['was not started, since the worker did not take the run', 'aweek machines'],
    refused: ['is being refused by its provider'],
  }[cause];
  return { reason: `${machine ? `On ${machine}, ` : ''}${title} ${state}.`, mend };
}
