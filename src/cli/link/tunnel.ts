// Connections to the dashboard, carried inside the link. So the server opens no port, and need not allow forwarding.
import { Duplex } from 'node:stream';
import type { Peer } from './peer.ts';
import type { TunnelEnd } from './protocol.ts';

/** How much may be under way on one connection before its writer waits. */
const WINDOW_BYTES = 1024 * 1024;

/** Returns a function that opens this side's end of a connection. Both sides use the same id for it. */
export function tunnelOver(peer: Pick<Peer<TunnelEnd>, 'ask' | 'tell' | 'offer'>): (id: number) => Duplex {
  const ends = new Map<number, { stream: Duplex; onRoom?: () => void }>();
  const methods: TunnelEnd = {
    tunnelWrite: ({ id, bytes }) =>
      new Promise((resolve) => {
        const end = ends.get(id);
        if (end) end.onRoom = resolve;
        if (!end || end.stream.push(Buffer.from(bytes, 'base64'))) resolve();
      }),
    tunnelClose({ id, isAbrupt }) {
      const stream = ends.get(id)?.stream;
      if (isAbrupt) stream?.destroy();
      else stream?.push(null);
    },
  };
  peer.offer(methods);

  return (id) => {
    const stream = new Duplex({
      highWaterMark: WINDOW_BYTES,
      read: () => ends.get(id)?.onRoom?.(),
      writev(chunks, done) {
        const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk)).toString('base64');
        peer.ask('tunnelWrite', { id, bytes }).then(() => done(), done);
      },
      final(done) {
        peer.tell('tunnelClose', { id, isAbrupt: false });
        done();
      },
      destroy(_, done) {
        ends.get(id)?.onRoom?.();
        ends.delete(id);
        if (!stream.writableFinished) peer.tell('tunnelClose', { id, isAbrupt: true });
        done(null);
      },
    });
    ends.set(id, { stream });
    return stream;
  };
}
