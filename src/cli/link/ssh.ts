// Starting the owner's own ssh, and saying why it ended.
import { AweekError } from '../../core/errors.ts';
import { clip, printable } from '../../core/text/text.ts';
import type { Link } from '../../store/links.ts';
import { ENTRY, GREETING } from './protocol.ts';

export const SSH_FAILED = 255;

const SETTINGS = [
  // A dead network must end a command, and not hang it.
  'ConnectTimeout=20',
  'ServerAliveInterval=15',
  // What a host's entry sets up for a login would collide with the owner's open session, or replace the command.
  'ClearAllForwardings=yes',
  'RemoteCommand=none',
];

/** `flags` are ssh's. `words` go to the server's shell as they are, so they hold only letters, digits, _ and -. */
export function sshArguments({ host, command }: Link, flags: string[], ...words: string[]): string[] {
  const settings = SETTINGS.flatMap((setting) => ['-o', setting]);
  return [...flags, ...settings, '--', host, [command, ENTRY, ...words].join(' ')];
}

/** The end of what ssh, or the server's shell, has complained of. */
function quoted(complaint: string): string {
  const lines = printable(complaint.replaceAll('\r', '')).trim().split('\n').slice(-4);
  return lines[0] ? `: ${clip(lines.join(' '), 500).replace(/\.$/, '')}` : '';
}

export function otherVersion({ host }: Link, theirs: string): AweekError {
  return new AweekError(
    'ELINK_VERSION',
    `${host} has ${theirs}, and this machine has aweek ${GREETING.version}. Nothing was run.`,
    'Install the same version on both.',
  );
}

/** For an ssh that ended before aweek had answered. */
export function notStarted(link: Link, exitCode: number | null, complaint: string): AweekError {
  const { host, command } = link;
  if (exitCode === SSH_FAILED || exitCode === null)
    return new AweekError(
      'ELINK_UNREACHABLE',
      `${host} cannot be reached${quoted(complaint)}. Nothing was run.`,
      `Get \`ssh ${host}\` to work, then try again.`,
    );
  if (/unknown command/i.test(complaint) && complaint.includes(ENTRY))
    return otherVersion(link, 'an older aweek, which knows no links');
  return new AweekError(
    'ELINK_NO_AWEEK',
    `\`${command}\` does not start on ${host}${quoted(complaint)}. Nothing was run.`,
    `Install aweek there. \`ssh ${host} ${command} --version\` must work, and it reads no login profile, so aweek and node must be on the PATH that it gets. Or name aweek's place with the --command of \`aweek link\`.`,
  );
}

export function connectionLost({ host }: Link, mayHaveRun: boolean, complaint = ''): AweekError {
  const lost = `The connection to ${host} was lost${quoted(complaint)}.`;
  if (!mayHaveRun) return new AweekError('ELINK_UNREACHABLE', `${lost} Nothing was run.`, 'Try again.');
  return new AweekError(
    'ELINK_LOST',
    `${lost} The command may have run, and was not sent again.`,
    'Look before you repeat it, as with `aweek summary` or `aweek logs`.',
  );
}
