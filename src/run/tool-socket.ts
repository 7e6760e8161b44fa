// How aweek's tools reach an agent. Its CLI starts bin/tools.ts, which only pipes its stdio to a socket of the run's.
// So every call is answered beside the project's files, and no child of an agent CLI needs to read or write them.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ownProgram } from '../process/installation.ts';
import type { ToolServer } from '../runners/runner.ts';
import type { Toolbox } from './spec.ts';

/** A socket's whole path must fit in 104 bytes. */
const LONGEST_TEMP_FOLDER = 75;

export interface ToolSocket {
  server: ToolServer;
  /** Loads the code that answers, which is best done while the CLI starts. */
  prepare(): void;
  /** Resolves once the calls that were under way have ended, so that none lands after the run's outcome. */
  close(): Promise<void>;
}

export async function openToolSocket(tools: Toolbox): Promise<ToolSocket> {
  // The folder is private to this user, and that is what keeps others from calling the tools.
  const folder = mkdtempSync(
    join(Buffer.byteLength(tmpdir()) > LONGEST_TEMP_FOLDER ? '/tmp' : tmpdir(), 'aweek-tools-'),
  );
  const path = join(folder, 'socket');
  const [sockets, calls] = [new Set<Socket>(), new Set<Promise<unknown>>()];
  const tracked: Toolbox = {
    list: () => tools.list(),
    call(name, input) {
      const call = tools.call(name, input).finally(() => calls.delete(call));
      calls.add(call);
      return call;
    },
  };
  const listener = createServer((socket) => {
    sockets.add(socket.on('error', () => socket.destroy()));
    import('./tool-server.ts')
      .then(({ serveTools }) => serveTools(tracked, socket, socket))
      .catch(() => socket.destroy());
  });
  await once(listener.listen(path), 'listening');
  return {
    server: { command: [...ownProgram('tools'), path], env: {} },
    prepare: () => void Promise.allSettled([import('./tool-server.ts'), tools.list()]),
    async close() {
      listener.close();
      for (const socket of sockets) socket.destroy();
      rmSync(folder, { recursive: true, force: true });
      await Promise.allSettled(calls);
    },
  };
}
