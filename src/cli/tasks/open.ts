import { spawnSync } from 'node:child_process';
import { AweekError } from '../../core/errors.ts';
import { shellQuote } from '../../core/text/text.ts';
import { crossing } from '../crossing.ts';
import type { Session } from '../session.ts';
import { safe } from '../terminal.ts';

export async function openConversation(cli: Session, id: string): Promise<void> {
  const result = await cli.aweek.tasks.open({ id });
  const [program = '', ...args] = result.command;
  const line = `cd ${shellQuote(result.folder)} && ${result.command.map(shellQuote).join(' ')}`;
  const host = crossing.laptop?.host;
  if (!cli.interactive) return cli.show(result, () => safe(host ? `ssh -t ${host} ${shellQuote(line)}` : line));
  const { error, status } = spawnSync(program, args, { cwd: result.folder, stdio: 'inherit' });
  if (error) throw new AweekError('ENO_RUNNER', `${program} could not be started: ${error.message}.`, `Run: ${line}`);
  process.exitCode = status ?? 1;
}
