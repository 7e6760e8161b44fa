// Puts the laptop's stdin, stdout and stderr in the place of this process's own. Unlike ssh's terminal, it keeps the
// three apart, and each is a terminal only if the laptop's is.
import { Readable, Writable } from 'node:stream';
import type { Peer } from '../peer.ts';
import type { LaptopMethods, Output, Screen, Terminal } from '../protocol.ts';

export interface TerminalMethods {
  /** `null` is the end of stdin. */
  keys(input: { bytes: string | null }): void;
  resize(input: Screen): void;
}

function outputTo(peer: Peer<LaptopMethods>, to: Output, screen: Screen): Writable {
  const stream = new Writable({
    write(bytes: Buffer, _, done) {
      peer.tell('write', { to, bytes: bytes.toString('base64') });
      done();
    },
  });
  return Object.assign(stream, screen);
}

function inputFrom(peer: Peer<LaptopMethods>, isTTY: boolean): Readable {
  const want = (): void =>
    peer.tell('readKeys', { isWanted: !stream.isPaused() || stream.listenerCount('readable') > 0 });
  const stream: Readable = new Readable({ read: want }).on('resume', want).on('pause', want);
  const setRawMode = (isRaw: boolean): Readable => {
    peer.tell('setRawMode', { isRaw });
    return Object.assign(stream, { isRaw });
  };
  return Object.assign(stream, isTTY && { isTTY, setRawMode });
}

/** Call it before anything that prints is loaded, since that decides on colours as it loads. */
export function borrowTerminal(peer: Peer<LaptopMethods>, terminal: Terminal): void {
  const streams = {
    stdin: inputFrom(peer, terminal.hasKeyboard),
    stdout: outputTo(peer, 'stdout', terminal.stdout),
    stderr: outputTo(peer, 'stderr', terminal.stderr),
  };
  for (const [name, value] of Object.entries(streams)) Object.defineProperty(process, name, { value });
  const methods: TerminalMethods = {
    keys: ({ bytes }) => void streams.stdin.push(bytes === null ? null : Buffer.from(bytes, 'base64')),
    resize: (screen) => void Object.assign(streams.stdout, screen).emit('resize'),
  };
  peer.offer(methods);
  // Ctrl-Z at a question arrives as a key, and readline then signals this process.
  process.on('SIGTSTP', () => {
    const resume = (): void => {
      // readline pauses stdin as it continues, which would leave the question deaf.
      if (process.emit('SIGCONT', 'SIGCONT')) streams.stdin.resume();
    };
    peer.ask('suspend', {}).then(resume, resume);
  });
}
