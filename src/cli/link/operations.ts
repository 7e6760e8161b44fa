// Calling operations on the server. Where an input names a file or a checkout, that is the laptop's.
import { admit, type Call, call } from '../../skills/registry.ts';
import type { Link } from '../../store/links.ts';
import { Project } from '../../store/project.ts';
import { bring, variablesFor } from './bring.ts';
import { connectToProject, type Server } from './connection.ts';
import type { RemoteCall } from './remote-call.ts';

/** An older connection may have died while the laptop slept, and a call on it could only say that it may have run. */
const REUSE_MS = 10_000;

const files = () => import('./files.ts');

/** The operations that read or write the owner's files, beyond those that `bring` sends. */
const WITH_LOCAL_FILES: Record<string, (remote: RemoteCall) => Promise<unknown>> = {
  'backup create': async (remote) => (await files()).createArchive(remote),
  'backup restore': async (remote) => (await files()).restoreArchive(remote),
  'team export': async (remote) => (await files()).exportFolder(remote),
  'delegate-task handoff': async (remote) => (await import('./handoff.ts')).handOff(remote),
};

export function callsThrough(link: Link, mayAsk: boolean): Call {
  let idle: { server: Server; since: number } | undefined;

  function take(): Server | Promise<Server> {
    const { server, since = 0 } = idle ?? {};
    idle = undefined;
    if (server && !server.peer.hasEnded && Date.now() - since < REUSE_MS) return server;
    server?.close();
    return connectToProject(link, mayAsk);
  }

  function putBack(server: Server): void {
    idle?.server.close();
    idle = { server, since: Date.now() };
  }

  return async (module, name, given) => {
    // The slash commands are installed where the owner types them.
    if (module === 'setup' && name === 'installSkills')
      return call(module, name, given, {}, () => new Project(link.dir));
    const { input, declared } = await admit(module, name, given, process.env);
    const brought = await bring(link, {
      source: module === 'team' ? input.source : undefined,
      starter: module === 'templates' ? input.name : undefined,
      setsUp: declared.setsUp,
      hires: module === 'hire',
    });
    const server = await take();
    const send: RemoteCall['send'] = (changes, more) =>
      server.ask('call', {
        module,
        name,
        input: { ...input, ...changes },
        brought: { ...brought, ...more },
        variables: variablesFor(module, name),
      });
    try {
      const handle = WITH_LOCAL_FILES[`${module} ${name}`];
      return await (handle ? handle({ server, input, send }) : send());
    } finally {
      putBack(server);
    }
  };
}
