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
  hitClosedPort: boolean;
}

/** Runs the program in its arguments. Output goes through a true pipe, since `/dev/stderr` cannot open a socket. */
export const LAUNCHER = 'exec > >(/bin/cat) 2>&1 19>&3 3>&-; exec "$@"';

const REPORT_ON_EXIT = `{ { pwd -P; printf '\\0%s' "$(</proc/net/snmp)"; } >&19 || :; } 2>/dev/null`;
/** Where the library listens for a command on Linux. The first is its HTTP proxy. */
const PROXY_PORTS = [3128, 1080];
const LOWEST_OPEN_PORT = 1024;
/** Waits until `$1` sockets are listening. It gives up after 5 s, since the command's own error will say more. */
const AWAIT_SOCKETS = `await_sockets() {
  local count=0 file kind used
  while ((count < $1 && SECONDS < 5)); do
    count=0
    for file in /proc/net/sockstat{,6}; do
      while read -r kind _ used _; do [[ $kind == TCP*: ]] && ((count += used)); done < $file
    done
  done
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
  const usable = loopbackPorts(hosts).filter(({ port }) => port >= LOWEST_OPEN_PORT && !PROXY_PORTS.includes(port));
  const byPlace = usable.map(({ address, port }): [string, string] => [
    `TCP${address.startsWith('[') ? 6 : 4}-LISTEN:${port},bind=${address.replace(/localhost/i, '127.0.0.1')},fork,reuseaddr`,
    `PROXY:127.0.0.1:${address}:${port},proxyport=${PROXY_PORTS[0]},proxyauth=`,
  ]);
  const started = [...new Map(byPlace)].map(
    (ends) => `${[socat, ...ends].map(shellQuote).join(' ')}"$login" &>/dev/null 19>&- &`,
  );
  const login = `login=\${HTTP_PROXY#*//}; login=\${login%@*}; printf -v login %b "\${login//%/\\\\x}"`;
  return [AWAIT_SOCKETS, login, ...started, `await_sockets ${PROXY_PORTS.length + started.length}`];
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
    `exec ${shellQuote(bash)} -c ${shellQuote(`trap ${shellQuote(REPORT_ON_EXIT)} EXIT; ${command}`)} bash`,
  ].join('\n');
}

/** The command can forge everything except `started`, so use the rest only to word a message. */
export function readReport(text: string): Report {
  const [first, cwd, counters = ''] = text.split('\0');
  const [names = [], counts = []] = counters.match(/^Tcp: .*/gm)?.map((line) => line.split(' ')) ?? [];
  const hitClosedPort = Number(counts[names.indexOf('AttemptFails')]) > 0;
  return { started: first === 'started', cwd: cwd?.replace(/\n$/, '') || undefined, hitClosedPort };
}
