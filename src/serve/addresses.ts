import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { isIPv6 } from 'node:net';
import { type NetworkInterfaceInfo, networkInterfaces } from 'node:os';
import { AweekError, codeOf, messageOf } from '../core/errors.ts';

/** Networks of containers and virtual machines, which other devices do not reach. */
const VIRTUAL = /^(docker|br-|virbr|lxc|lxd|podman|cni|vmnet|vboxnet|bridge)/;
const LINK_LOCAL = /^(fe80:|169\.254\.)/;

const inUrl = (address: string): string => (isIPv6(address) ? `[${address}]` : address);

export const isEveryAddress = (host: string): boolean => host === '0.0.0.0' || host === '::';

/** The names under which a server that is bound to `host` is reached, the likeliest from another device first. */
export function namesOf(host: string, interfaces?: NodeJS.Dict<NetworkInterfaceInfo[]>): string[] {
  if (!isEveryAddress(host)) return [inUrl(host)];
  const outward = Object.entries(interfaces ?? networkInterfaces())
    .flatMap(([name, addresses = []]) => addresses.map((each) => ({ ...each, isVirtual: VIRTUAL.test(name) })))
    .filter(({ internal, address }) => !internal && !LINK_LOCAL.test(address) && (host === '::' || !isIPv6(address)))
    .sort((a, b) => Number(a.isVirtual) - Number(b.isVirtual) || a.family.localeCompare(b.family));
  return [...outward.map(({ address }) => inUrl(address)), 'localhost'];
}

export async function listen(server: Server, host: string, port: number): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (codeOf(error) === 'EADDRINUSE') {
      const hint = `Another \`aweek serve\` may be running there. Choose another port, as with --port ${(port % 65_535) + 1}.`;
      throw new AweekError('EPORT_BUSY', `Port ${port} on ${host} is already in use.`, hint);
    }
    const hint = 'Give --host an address of this machine, and --port a number above 1023.';
    throw new AweekError('ECANNOT_LISTEN', `Cannot listen on ${host}, port ${port}: ${messageOf(error)}.`, hint);
  }
}
