// The laptop's side of `aweek serve`: the port that the owner named, which leads to the server's dashboard.
import { createServer, type Socket } from 'node:net';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream';
import { walk } from '../../files/walk.ts';
import { listen, namesOf } from '../../serve/addresses.ts';
import { missingBuild } from '../../serve/pages.ts';
import { openBrowser } from '../serve/browser.ts';
import { parseHost, parsePort } from '../typed.ts';
import type { Server } from './connection.ts';
import type { CommandLine, LaptopMethods } from './protocol.ts';
import { upload } from './transfer.ts';
import { tunnelOver } from './tunnel.ts';

async function uploadBuild(server: Server, dir: string): Promise<string> {
  const missing = missingBuild(dir);
  if (missing) throw missing;
  for (const { path, stats } of walk(dir).entries)
    if (stats.isFile()) await upload(server, join(dir, path), join('dashboard', path));
  return server.ask('scratchPath', { name: 'dashboard' });
}

export async function openTunnel(
  server: Server,
  options: Record<string, unknown>,
): Promise<{ listening: CommandLine['dashboard']; close(): void }> {
  const [host, wantedPort] = [parseHost(String(options.host)), parsePort(String(options.port))];
  const buildDir =
    typeof options.buildDir === 'string' ? await uploadBuild(server, resolve(options.buildDir)) : undefined;
  const endOf = tunnelOver(server.peer);
  const sockets = new Set<Socket>();
  let lastId = 0;
  const listener = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    server.peer.tell('tunnelOpen', { id: ++lastId });
    pipeline(socket, endOf(lastId), socket, () => {});
  });
  const [port, names] = [await listen(listener, host, wantedPort), namesOf(host)];
  const browse: LaptopMethods['browse'] = ({ url }) => {
    if (options.open && names.some((name) => url.startsWith(`http://${name}:${port}/`))) openBrowser(url);
  };
  server.peer.offer({ browse });
  return {
    listening: { port, names, buildDir },
    close() {
      listener.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
