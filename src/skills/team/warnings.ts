import type { Warning } from '../../service/job.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { webSearchWarnings } from '../hire/web-search.ts';
import type { Context } from '../operation.ts';
import { turnedOnWarnings, wayOutWarnings } from '../sandbox/warnings.ts';
import type { Difference } from './apply.ts';

/** What hiring, `aweek agent` and `aweek config` would have said of the same changes. */
export async function warningsAfter({ changes }: Difference, context: Context): Promise<Warning[]> {
  const hired = changes.flatMap(({ kind, action, name }) => (kind === 'agent' && action === 'add' ? name : []));
  const fields = changes.flatMap((change) => change.fields);
  const { results: agents } = mapAgents(context.project, (agent) => agent);
  const waysOut = fields.some(({ field }) => field === 'allow') ? wayOutWarnings(agents, context.config) : [];
  const isTurnedOn = fields.some(({ field, to }) => field === 'sandbox' && to === true);
  return [...webSearchWarnings(context, hired), ...(isTurnedOn ? await turnedOnWarnings(agents, context) : waysOut)];
}
