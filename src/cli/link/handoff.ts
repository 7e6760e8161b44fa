// A handoff from a linked checkout: the work is taken here, and its commits go ahead of the call.
import { takeWork } from '../../skills/delegate-task/handoff.ts';
import { Files } from '../../store/files.ts';
import { checkoutIn, requireRepository } from './commits.ts';
import { sendCommits } from './exchange.ts';
import type { RemoteCall } from './remote-call.ts';

export async function handOff({ server, input, send }: RemoteCall): Promise<unknown> {
  const { dir } = server.link;
  const { to, ...wish } = input as { to: string; goal: string };
  const own = await requireRepository(dir);
  // This refuses a secret before it has left the laptop.
  const taken = await takeWork({ ...wish, agent: to }, new Files(dir), { ...checkoutIn(dir), projectId: '' });
  if (!taken) throw new Error(`${dir} is no longer a git repository.`);
  await sendCommits(server, own, [taken.work.commit]);
  return send({}, { checkout: taken });
}
