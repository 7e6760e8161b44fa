// `aweek link --fetch`. It writes only refs under refs/remotes/aweek-link/, so the owner's branches and files stay as they are.
import { AweekError } from '../../core/errors.ts';
import { shellQuote } from '../../core/text/text.ts';
import { type Checkout, currentBranch, gitIn } from '../../git/commits.ts';
import { REMOTE } from '../../skills/brought.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { addressOf } from '../../store/links.ts';
import type { Session } from '../session.ts';
import { fields, nextStep, paragraph } from '../views/prose.ts';
import { commitId, refsIn, requireRepository } from './commits.ts';
import { connectToProject, type Server } from './connection.ts';
import { fetchCommits } from './exchange.ts';
import { requireLink } from './linking.ts';

const REFS = `refs/remotes/${REMOTE}/`;

async function keep(server: Server, checkout: Checkout, tips: Map<string, string>): Promise<void> {
  await fetchCommits(server, checkout, [...tips.values()]);
  for (const [branch, commit] of tips) await gitIn(checkout, 'update-ref', REFS + branch, commitId(commit));
}

async function fetchChange(cli: Session, server: Server, checkout: Checkout, id: string): Promise<void> {
  // Fetching is not reading, so `accept` still asks that the change was shown.
  const shown = await server.ask('call', { module: 'results', name: 'show', input: { id, peek: true } });
  const { change, agent } = shown as ResultOf<'results', 'show'>;
  if (!change)
    throw new AweekError('ENO_CHANGE', `${id} has no change to fetch.`, `Read it with \`aweek show ${id}\`.`);
  const { base, head } = change;
  const branch = change.branch || `aweek/${agent}/${id}`;
  await keep(server, checkout, new Map([[branch, head]]));
  cli.show({ id, ref: `${REMOTE}/${branch}`, base, head }, ({ ref }) => [
    paragraph(`Fetched ${head.slice(0, 12)}. To try it, and then to accept just what you tried:`),
    nextStep(`git switch --detach ${shellQuote(ref)}`),
    nextStep(`aweek accept ${id} --head ${head.slice(0, 12)}`),
  ]);
}

async function fetchBranches(cli: Session, server: Server, checkout: Checkout): Promise<void> {
  const tips = new Map(await server.ask('branches', {}));
  for (const [ref] of await refsIn(checkout, REFS))
    if (!tips.has(ref.slice(REFS.length))) await gitIn(checkout, 'update-ref', '-d', ref);
  await keep(server, checkout, tips);
  const own = await currentBranch(checkout);
  const branches = [...tips].map(([branch, head]) => ({ ref: `${REMOTE}/${branch}`, head }));
  cli.show({ branches }, (shown) => [
    `Fetched the branches of ${addressOf(server.link)}`,
    fields(Object.fromEntries(shown.branches.map(({ ref, head }) => [ref, head.slice(0, 12)]))),
    own !== undefined && tips.has(own) && ['', nextStep(`git merge ${shellQuote(`${REMOTE}/${own}`)}`)],
  ]);
}

export async function fetchFromServer(cli: Session, id: string | undefined): Promise<void> {
  const link = await requireLink(cli);
  const checkout = await requireRepository(link.dir);
  const server = await connectToProject(link);
  await (id === undefined ? fetchBranches(cli, server, checkout) : fetchChange(cli, server, checkout, id));
}
