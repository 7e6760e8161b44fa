// The script that runs inside the sandbox, around one command, and what it reports back on a descriptor of its own.
import { shellQuote } from '../../core/text/text.ts';
import type { Environment } from '../../files/environment.ts';

export interface Script {
  command: string;
  cwd: string;
  env: Environment;
  /** Lines of bash to run first. */
  setUp?: readonly string[];
}

export interface Report {
  /** False if the sandbox itself failed, so that the command never ran. */
  started: boolean;
  /** Where the command ended up. */
  cwd?: string;
  /** Whether it tried a port on which nothing listens. */
  wasTurnedAway: boolean;
}

/** Runs the program in its arguments. Output goes through a true pipe, since `/dev/stderr` cannot open a socket. */
export const LAUNCHER = 'exec > >(/bin/cat) 2>&1 19>&3 3>&-; exec "$@"';

const LAST_WORDS = `{ { pwd -P; printf '\\0%s' "$(</proc/net/snmp)"; } >&19 || :; } 2>/dev/null`;
/** The library's proxy, as a command on Linux sees it. */
const PROXY_PORT = 3128;
/** A relay that has not come up within seconds never will, and the command's own error then says more. */
const AWAIT_PORT = `await_port() {
  until [[ "$(</proc/net/tcp)$(</proc/net/tcp6)" == *":$1 "* ]] || ((SECONDS > 5)) || ! kill -0 "$2"; do :; done
} 2>/dev/null`;

/** The ports of those hosts that are this machine. */
export function loopbackPorts(hosts: readonly string[]): { address: string; port: number }[] {
  return hosts.flatMap((host) => {
    const [, address, port] = /^(127\.[\d.]+|localhost|\[::1\]):(\d+)$/i.exec(host) ?? [];
    return address ? { address, port: Number(port) } : [];
  });
}

/** On Linux a command has a loopback of its own, so each port that it may reach on the machine's gets a relay there. */
function relays(hosts: readonly string[], socat: string): string[] {
  const hex = (port: number): string => port.toString(16).toUpperCase().padStart(4, '0');
  const started = loopbackPorts(hosts).map(({ address, port }) => {
    const listen = `TCP${address.startsWith('[') ? 6 : 4}-LISTEN:${port},bind=${address},fork,reuseaddr`;
    const proxy = `PROXY:127.0.0.1:${address}:${port},proxyport=${PROXY_PORT},proxyauth=`;
    return `${shellQuote(socat)} ${shellQuote(listen)} ${shellQuote(proxy)}"$login" &>/dev/null 19>&- & await_port ${hex(port)} $!`;
  });
  const login = `login=\${HTTP_PROXY#*//}; login=\${login%@*}; printf -v login %b "\${login//%/\\\\x}"`;
  return [AWAIT_PORT, login, ...started, `await_port ${hex(PROXY_PORT)} $$`];
}

export function scriptText(
  { command, cwd, env, setUp = [] }: Script,
  hosts: readonly string[],
  { bash, socat }: { bash: string; socat?: string },
): string {
  const variables = Object.entries(env).filter(([name, value]) => value !== undefined && /^[A-Za-z_]\w*$/.test(name));
  return [
    `printf 'started\\0' >&19`,
    ...(socat ? relays(hosts, socat) : []),
    ...variables.map(([name, value]) => `export ${name}=${shellQuote(value ?? '')} 2>/dev/null`),
    ...setUp,
    `cd ${shellQuote(cwd)} || exit`,
    `exec ${shellQuote(bash)} -c ${shellQuote(`trap ${shellQuote(LAST_WORDS)} EXIT; ${command}`)} bash`,
  ].join('\n');
}

/** All but the first word is the command's to forge, so it may only ever shape a message. */
export function readReport(text: string): Report {
  const [first, cwd, counters = ''] = text.split('\0');
  const [names = [], counts = []] = counters.match(/^Tcp: .*/gm)?.map((line) => line.split(' ')) ?? [];
  const wasTurnedAway = Number(counts[names.indexOf('AttemptFails')]) > 0;
  return { started: first === 'started', cwd: cwd?.replace(/\n$/, '') || undefined, wasTurnedAway };
}
