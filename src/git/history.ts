// The owner's recent commits.
import { type Checkout, gitIn, settingOf } from './commits.ts';
import { entriesOf } from './git.ts';

const MAX_COMMITS = 2000;

/** The commits from `head` back to, but without, `start`. */
export interface Stretch {
  head: string;
  start?: string;
}

/**
 * The subjects of the owner's commits on any of their branches, newest first and without merges. aweek commits under
 * the owner's name too, so `byAgents` says which to pass over. Where git knows no address, every author counts.
 */
export async function ownSubjects(checkout: Checkout, since: string, byAgents: readonly Stretch[]): Promise<string[]> {
  const owner = (await settingOf(checkout, 'user.email'))?.toLowerCase();
  const format = ['-z', '--no-show-signature', '--format=%H%n%P%n%ae%n%s', `--max-count=${MAX_COMMITS}`];
  const log = await gitIn(
    checkout,
    'log',
    ...format,
    `--since=${since}`,
    '--exclude=aweek/*',
    '--branches',
    'HEAD',
    '--',
  );
  const commits = new Map(
    entriesOf(log).map((entry) => {
      const [hash = '', parents = '', email = '', subject = ''] = entry.split('\n');
      return [hash, { parents: parents.split(' '), email: email.toLowerCase(), subject }];
    }),
  );
  const agents = new Set<string>();
  for (const { head, start } of byAgents)
    for (let at: string | undefined = head; at && at !== start; at = start && commits.get(at)?.parents[0])
      agents.add(at);
  return [...commits]
    .filter(([hash, { parents, email }]) => !agents.has(hash) && parents.length === 1 && (!owner || email === owner))
    .map(([, { subject }]) => subject);
}
