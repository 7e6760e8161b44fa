// One run on a machine: fetch what it needs, run it as home would, and pass each event and question home.

import { AweekError, messageOf } from '../../core/errors.ts';
import type { Ending } from '../../core/outcome/ending.ts';
import type { Run } from '../../core/outcome/run.ts';
import { type Mask, maskOf, outsideOwnFields } from '../../core/secrets/mask.ts';
import { clip } from '../../core/text/text.ts';
import { validate } from '../../core/validate.ts';
import { brokenBy, run } from '../../run/run.ts';
import type { RunEvent, Supervisor } from '../../run/spec.ts';
import { MAX_ENTRY_TEXT } from '../../store/records/transcripts.ts';
import { Order, type Ticket } from '../protocol.ts';
import { ChangeSender } from './change.ts';
import { Deliverables } from './deliverables.ts';
import { readMachineSecrets } from './env-files.ts';
import type { Home } from './home.ts';
import { Mirror } from './mirror.ts';
import { relocation, type Settings, specOf } from './spec.ts';

const MAX_TEXT = 1_000_000;
const withinLimit = outsideOwnFields((text) => clip(text, MAX_TEXT));

interface RunContext {
  home: Home;
  deliverables: Deliverables;
  change: ChangeSender;
  /** Masks this machine's secrets, and names the project's folder as home knows it. */
  outward: Mask;
  /** Names the project's folder as this machine knows it. */
  inward: Mask;
}

/** Never throws, and returns only once no process of the run is alive. */
export async function carryOut(home: Home, ticket: Ticket, settings: Settings): Promise<Ending> {
  let mask: Mask = maskOf({ forms: [] });
  let ending: Ending;
  try {
    const unreadable = (flaw: string): AweekError => new AweekError('EORDER', `Its order cannot be read: ${flaw}`, '');
    const order = validate(Order, await home.begin(), unreadable);
    const secrets = readMachineSecrets(settings.folder, settings.env);
    mask = maskOf({ forms: secrets });
    ending = await follow(order, { home, ticket, secrets, mask }, settings);
  } catch (error) {
    const broken = brokenBy(error);
    const named = broken.kind === 'broken' ? { ...broken, message: `On ${settings.name}: ${broken.message}` } : broken;
    ending = home.signal.aborted ? { kind: 'stopped', by: home.signal.reason } : named;
  }
  await home.tell({ call: 'end', ending: withinLimit(mask(ending)) });
  return ending;
}

async function follow(
  order: Order,
  { home, ticket, secrets, mask }: { home: Home; ticket: Ticket; secrets: string[]; mask: Mask },
  settings: Settings,
): Promise<Ending> {
  const { taskId } = ticket;
  const mirror = new Mirror(ticket, order, settings.env, home.lost);
  await mirror.prepare(home);
  const deliverables = new Deliverables(home, mirror, { id: taskId, agent: order.agent }, secrets);
  await deliverables.fetch(order);
  const spec = await specOf(order, { taskId, mirror, deliverablesDir: deliverables.path }, settings);
  const change = new ChangeSender(home, mirror, { taskId, order, secrets });
  const toHome = relocation(spec.projectDir, order.homeDir);
  const outward: Mask = (value) => mask(toHome(value));
  const context = { home, deliverables, change, outward, inward: relocation(order.homeDir, spec.projectDir) };

  let ending: Ending = { kind: 'stopped' };
  let last: Extract<RunEvent, { type: 'change' }> | undefined;
  let left: Run['worktree'];
  let failure: unknown;
  for await (const event of run(spec, supervisorOf(context))) {
    if (event.type === 'end') ending = event.ending;
    else if (event.type === 'change') last = event;
    else if (event.type === 'worktree') left = event.worktree;
    // Leaving the loop would skip the run's own tidying up.
    await relay(event, context).catch((error: unknown) => {
      failure ??= error;
      home.stop({ for: 'shutdown' });
    });
  }
  if (failure) return brokenBy(failure);

  const flaws = await deliverables.sendHome();
  await (last ? change.send(last.change?.head) : change.sendWorkSoFar());
  if (last && left?.keptAt) {
    const text = `Its worktree holds files that git ignores, so it stays on ${settings.name}, in ${left.keptAt}.`;
    await home.tell({ call: 'event', event: { type: 'note', text } });
  } else if (last && left) await change.forget(left.branch);
  if (flaws.length === 0) deliverables.markSent();
  if (flaws.length === 0 || ending.kind !== 'finished') return toHome(ending);
  // Work that cannot reach the owner is not done, and the agent can do something about it.
  return toHome({
    ...ending,
    check: { flaws: [...(ending.check?.flaws ?? []), ...flaws], output: ending.check?.output ?? '' },
  });
}

async function relay(event: RunEvent, { home, deliverables, outward }: RunContext): Promise<unknown> {
  // Asking ends the run at once if its lease has run out, before its CLI gets another answer.
  if (home.isLost) return;
  switch (event.type) {
    case 'process':
    case 'activity':
    case 'text-delta':
    case 'start':
    case 'worktree':
    case 'change':
    case 'end':
      return;
    case 'tool-result':
      return home.tell({ call: 'event', event: { ...event, output: clip(outward(event.output), MAX_ENTRY_TEXT) } });
    case 'work':
      await deliverables.sendHome();
      return home.tell({
        call: 'event',
        event: withinLimit(outward({ type: 'work', lastText: event.lastText, answer: event.answer })),
      });
    // The run must not go on until home has these on record.
    case 'usage':
    case 'approval-used':
      return home.ask({ call: 'event', event });
    default:
      return home.tell({ call: 'event', event: withinLimit(outward(event)) });
  }
}

function supervisorOf({ home, deliverables, change, outward, inward }: RunContext): Supervisor {
  return {
    signal: home.signal,
    admit: (gate) => home.ask({ call: 'admit', gate: outward(gate) }),
    standing: async () => inward(await home.ask({ call: 'standing' })),
    reserve: (flight, wanted) => home.ask({ call: 'reserve', flight, wanted }).catch(() => 0),
    tools: {
      list: () => home.ask({ call: 'list-tools' }),
      async call(name, input) {
        try {
          // The other agent may begin at once, and builds on what there is.
          if (name === 'delegate') await deliverables.sendHome().then(() => change.sendWorkSoFar());
          return inward(await home.ask({ call: 'call-tool', name, ...outward({ input }) }));
        } catch (error) {
          return { text: messageOf(error), isError: true };
        }
      },
    },
  };
}
