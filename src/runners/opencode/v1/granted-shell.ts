// OpenCode 1.x does not ask about a line in which it finds no program to run, such as `> file`. So at the levels where
// commands need a grant, it gets a shell that runs only the lines that aweek has allowed.
import { basename, join } from 'node:path';
import { shellQuote } from '../../../core/text/text.ts';
import { findOnPath } from '../../../process/path.ts';
import type { TurnRequest } from '../../runner.ts';
import type { Shims } from '../shims.ts';

/** What the shell says when it is given a command that aweek was never asked about. */
export const NOT_GRANTED = 'aweek refused this call. Only commands that the owner has allowed can run.';

const needsGrants = ({ bounds, confinement }: TurnRequest): boolean =>
  bounds !== 'bypass' && bounds.access !== 'shell' && !confinement;

/** The shell to give OpenCode, if it needs one of aweek's. */
export function grantedShell(request: TurnRequest, shims: Shims): string | undefined {
  if (!needsGrants(request)) return request.confinement?.shell;
  const shell = findOnPath('bash', request.env) ?? '/bin/sh';
  const script = `#!/bin/sh
for command; do :; done
for grant in ${shellQuote(join(shims.folder, 'granted'))}/*; do
  [ -f "$grant" ] && [ "$(cat "$grant")" = "$command." ] && exec ${shellQuote(shell)} "$@"
done
echo ${shellQuote(NOT_GRANTED)}
exit 126
`;
  return shims.keep(`shell/${basename(shell)}`, script);
}

export function grantCommand(request: TurnRequest, shims: Shims, questionId: string, command: string): void {
  if (needsGrants(request)) shims.keep(`granted/${basename(questionId)}`, `${command}.`);
}
