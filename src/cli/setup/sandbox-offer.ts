import { shellQuote } from '../../core/text/text.ts';
import type { Warning } from '../../service/job.ts';
import type { Session } from '../session.ts';
import { type Lines, print } from '../terminal.ts';
import { nextStep, paragraph } from '../views/prose.ts';
import { warningLines } from '../views/steps.ts';

const BENEFIT =
  'In the sandbox, read and edit agents can run any command, but it cannot read your keys, write beyond their level or reach the network.';

export const sandboxAdvice = (): Lines => ['', paragraph(`Recommended: ${BENEFIT}`), nextStep('aweek setup --sandbox')];

const ask = (cli: Session, message: string): Promise<boolean> => cli.ask((prompts) => prompts.confirm({ message }));

/**
 * `chosen` is what --sandbox or --no-sandbox said. --yes alone leaves it off, so that a script which sets a project up
 * never gives its agents commands that they did not have.
 */
export async function offerSandbox(cli: Session, isOffered: boolean, chosen: boolean | undefined): Promise<Warning[]> {
  const asks = cli.interactive && !cli.options.yes;
  const tell = (lines: Lines): void => print(cli.options.json ? [] : lines);
  if (chosen === false) await cli.aweek.setup.decline({ offer: 'sandbox' });
  if (!(chosen ?? (isOffered && asks))) return [];

  const { canStart, registries, warnings } = await cli.progress('Trying the sandbox', () => cli.aweek.setup.sandbox());
  tell([!chosen && ['', paragraph(BENEFIT)], warningLines(warnings), '']);
  if (!canStart) {
    tell([paragraph('The sandbox was not turned on. Once it can start:'), nextStep('aweek setup --sandbox')]);
    if (chosen) process.exitCode = 1;
    return warnings;
  }
  if (!chosen && !(await ask(cli, 'Turn the sandbox on? It is recommended.'))) {
    await cli.aweek.setup.decline({ offer: 'sandbox' });
    return [];
  }
  await cli.aweek.config.edit({ key: 'sandbox', value: true, confirmed: true });

  const hosts = [...cli.config.sandboxHosts];
  const unanswered: string[] = [];
  for (const { host, manager } of registries) {
    if (cli.options.yes || (asks && (await ask(cli, `Let agents reach ${host}, which ${manager} installs from?`))))
      hosts.push(host);
    else if (!asks) unanswered.push(host);
  }
  await cli.aweek.config.edit({ key: 'sandboxHosts', value: hosts, confirmed: true });
  tell([
    paragraph(
      `The sandbox is on. ${hosts.length > 0 ? `Commands can reach ${hosts.join(', ')}.` : 'Its network is closed.'}`,
    ),
    unanswered.length > 0 && [
      paragraph("To let agents install the project's packages:"),
      nextStep(`aweek config sandboxHosts ${shellQuote([...hosts, ...unanswered].join())}`),
    ],
  ]);
  return warnings;
}
