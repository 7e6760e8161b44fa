// Which settings an agent gets from its identity file. The file can only narrow, and what the owner chose wins.
import { formatLimit, type Limit, WRITING_TOOLS } from '../access/tool-limits.ts';
import type { Access } from '../fields.ts';
import { clip, oneLine } from '../text/text.ts';
import type { Declared, LeftOut } from './declared.ts';

export interface Taken {
  model?: string;
  /** Set if the file leaves it no tool that changes a file. */
  access?: 'read';
  toolLimits?: string[];
  leftOut: LeftOut[];
}

export interface Runner {
  title: string;
  /** Its name for the file's model. Undefined if it cannot use it. */
  model: string | undefined;
}

function bans(limits: readonly Limit[], tool: string): boolean {
  const own = limits.filter((each) => each.tool === tool);
  return own.some(({ pattern }) => !pattern) && own.every(({ effect }) => effect === 'deny');
}

function modelLeftOut(model: string, runner: Runner, chosen?: string): string | undefined {
  const name = clip(oneLine(model), 80);
  if (chosen) return [model, runner.model].includes(chosen) ? undefined : `${name}. You chose ${chosen}.`;
  return runner.model ? undefined : `${name}. ${runner.title} cannot use that name here. Choose a model with --model.`;
}

export function take(declared: Declared, runner: Runner, chosen: { model?: string; access?: Access }): Taken {
  const { model, limits, expects } = declared;
  const isReadOnly = WRITING_TOOLS.every((tool) => bans(limits, tool));
  const getsCommands = chosen.access === 'shell' && bans(limits, 'bash');
  // The level says this better than a limit: it also holds the sandbox and delegated work, and `--access` lifts it.
  const dropped = [...(isReadOnly ? WRITING_TOOLS : []), ...(getsCommands ? ['bash'] : [])];
  const toolLimits = limits.filter(({ tool }) => !dropped.includes(tool)).map(formatLimit);
  const overruled = [
    ...(isReadOnly && (chosen.access ?? 'read') !== 'read' ? ['changing files'] : []),
    ...(getsCommands ? ['commands'] : []),
  ];
  const reasons = {
    model: model && modelLeftOut(model, runner, chosen.model),
    limits: overruled.length > 0 && `its ban on ${overruled.join(' and ')}. You chose ${chosen.access} access.`,
    grants:
      expects.length > 0 &&
      chosen.access !== 'shell' &&
      `${clip(expects.join(', '), 300)}. A file cannot grant these. See --allow and --sandbox in \`aweek agent --help\`.`,
  };
  return {
    ...(!chosen.model && runner.model && { model: runner.model }),
    ...(isReadOnly && !chosen.access && { access: 'read' }),
    ...(toolLimits.length > 0 && { toolLimits }),
    leftOut: [
      ...Object.entries(reasons).flatMap(([field, reason]) => (reason ? { field, reason } : [])),
      ...declared.leftOut,
    ],
  };
}
