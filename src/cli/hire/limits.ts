// Showing, lifting and renewing the limits of agents that are hired.
import { describeLimits } from '../../core/access/tool-limits.ts';
import { invalidInput } from '../../core/errors.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { agentName } from '../define.ts';
import type { Session } from '../session.ts';
import type { Lines } from '../terminal.ts';
import { fields, nextStep, paragraph } from '../views/prose.ts';
import { takenLines } from './view.ts';

type Lifted = ResultOf<'hire', 'liftLimits'>;
interface Held {
  slug: string;
  toolLimits: string[];
}

export async function refresh(cli: Session, names: string[]): Promise<void> {
  const [name] = names;
  if (!name || names.length > 1)
    throw invalidInput('--refresh takes one agent.', 'Name it, as in `aweek hire reviewer --refresh`.');
  const result = await cli.confirming((confirmed) => cli.aweek.hire.refresh({ agent: agentName(name), confirmed }));
  cli.show(result, ({ taken, changes }) => [
    changes.length > 0 ? 'Saved. It applies from the next run on.' : 'It runs as its file says already.',
    takenLines(taken),
  ]);
}

export async function lift(cli: Session, slugs: string[]): Promise<Lifted[]> {
  const results: Lifted[] = [];
  for (const agent of slugs)
    results.push(await cli.confirming((confirmed) => cli.aweek.hire.liftLimits({ agent, confirmed })));
  return results;
}

export async function limitsOf(cli: Session, slugs: string[]): Promise<Held[]> {
  const agents = await Promise.all(slugs.map((agent) => cli.aweek.summary.agent({ agent })));
  return agents.flatMap(({ settings: { slug, toolLimits } }) => (toolLimits ? { slug, toolLimits } : []));
}

export function heldLines({ lifted, held }: { lifted: Lifted[]; held: Held[] }): Lines {
  return [
    lifted.map(({ slug, access }) => [
      paragraph(`${slug} has no tool limits now. Its access is still ${access}.`),
      access === 'read' && nextStep(`aweek agent ${slug} --access edit`),
    ]),
    held.map(({ slug, toolLimits }) => [
      '',
      fields({ Agent: slug, Limits: describeLimits(toolLimits).join('\n') }),
      nextStep(`aweek hire ${slug} --no-limits`),
    ]),
  ];
}
