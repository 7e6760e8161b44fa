// One ssh connection to aweek on the server. Nothing is sent until that has answered with the right version.
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { AweekError } from '../../core/errors.ts';
import { findOnPath } from '../../process/path.ts';
import type { Link } from '../../store/links.ts';
import { type Ask, Peer } from './peer.ts';
import { GREETING } from './protocol.ts';
import type { Place, ServerMethods } from './server/methods.ts';
import { connectionLost, notStarted, otherVersion, sshArguments } from './ssh.ts';

/** Time enough to type a passphrase. */
const GREETING_TIMEOUT_MS = 120_000;
/** A shared ssh connection may keep the pipes open after ssh itself has ended. */
const LAST_WORDS_MS = 500;
const MAX_COMPLAINT = 4096;

/** The requests that can change the team. The others only prepare, or read. */
const ACTS: readonly (keyof ServerMethods)[] = ['run', 'call', 'exportTeam', 'activate'];

/** Ctrl-C reaches every process at the terminal. ssh must outlive it, to carry it to the server. */
const IGNORING_CTRL_C = ['-c', 'trap "" INT; exec "$@"', 'sh'];

export interface Server {
  link: Link;
  /** The project's folder, as the server found it. */
  place: Place;
  peer: Peer<ServerMethods>;
  /** Keeps this process alive until the answer comes. An idle connection does not, and ends with the process. */
  ask: Ask<ServerMethods>;
  close(): void;
}

export function findSsh(): string {
  const ssh = findOnPath('ssh', process.env);
  if (ssh) return ssh;
  throw new AweekError('ELINK_UNREACHABLE', 'There is no `ssh` on PATH. Nothing was run.', 'Install OpenSSH.');
}

/** With `mayAsk` false, ssh fails where it would ask for a password. */
export async function connect(link: Link, mayAsk = true): Promise<Server> {
  const flags = ['-T', ...(mayAsk ? [] : ['-o', 'BatchMode=yes'])];
  const ssh = spawn('/bin/sh', [...IGNORING_CTRL_C, findSsh(), ...sshArguments(link, flags)]);
  const peer = new Peer<ServerMethods>(ssh.stdout, ssh.stdin);
  let complaint = '';
  ssh.stderr.setEncoding('utf8').on('data', (text) => {
    complaint = (complaint + text).slice(-MAX_COMPLAINT);
  });
  const ended = new Promise<void>((resolve) => {
    ssh
      .on('close', () => resolve())
      .on('error', (error) => {
        complaint = error.message;
        resolve();
      });
    ssh.on('exit', () => setTimeout(resolve, LAST_WORDS_MS).unref());
  });

  const giveUp = (signal: NodeJS.Signals): void => {
    ssh.kill();
    process.kill(process.pid, signal);
  };
  const timer = setTimeout(() => {
    complaint = 'there was no answer within two minutes';
    ssh.kill('SIGKILL');
  }, GREETING_TIMEOUT_MS);
  process.once('SIGINT', giveUp).once('SIGTERM', giveUp);
  const greeted = new Promise<typeof GREETING>((greet) => peer.offer({ greet }));
  const theirs = await Promise.race([greeted, ended]);
  clearTimeout(timer);
  process.off('SIGINT', giveUp).off('SIGTERM', giveUp);
  if (!theirs) throw notStarted(link, ssh.exitCode, complaint);

  // The requests that await an answer, and those among them that can change the team.
  let [open, acting] = [0, 0];
  const handles = [ssh, ...([ssh.stdin, ssh.stdout, ssh.stderr] as Socket[])];
  const hold = (change: number): void => {
    open += change;
    for (const handle of handles) open > 0 ? handle.ref() : handle.unref();
  };
  const close = (): void => void ssh.stdin.end();
  hold(0);
  if (theirs.version !== GREETING.version || theirs.protocol !== GREETING.protocol) {
    close();
    const other = theirs.version === GREETING.version ? 'another build of aweek' : 'aweek';
    throw otherVersion(link, `${other} ${theirs.version}`);
  }

  complaint = '';
  void ended.then(() => peer.end(() => connectionLost(link, acting > 0, complaint)));
  const ask: Ask<ServerMethods> = async (method, input) => {
    const acts = Number(ACTS.includes(method) && !peer.hasEnded);
    acting += acts;
    hold(1);
    try {
      return await peer.ask(method, input);
    } finally {
      acting -= acts;
      hold(-1);
    }
  };
  return { link, place: await ask('enter', { path: link.path }), peer, ask, close };
}

/** Like `connect`, but the project's folder must exist. */
export async function connectToProject(link: Link, mayAsk = true): Promise<Server> {
  const server = await connect(link, mayAsk);
  if (server.place.exists) return server;
  server.close();
  throw new AweekError(
    'ENO_FOLDER',
    `There is no folder ${server.place.dir} on ${link.host}. Nothing was run.`,
    'Clone the project there, or give `aweek link` the right path. With --move, it makes the folder for a team of this machine.',
  );
}
