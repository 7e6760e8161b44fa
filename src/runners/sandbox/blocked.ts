// What the sandbox kept from a command. The proxy knows the hosts that it refused. The kernel tells nobody, so paths
// and this machine's ports are read from the command's words and its error messages. That only ever shapes a message.
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { isAbsolute, resolve } from 'node:path';
import { statsOf } from '../../files/walk.ts';
import { isAtOrBelow, type Rule, ruleFor } from '../../process/sandbox/layout.ts';
import { loopbackPorts, type Report } from '../../process/sandbox/script.ts';
import { locate, physical } from '../policy/files.ts';
import { parseCommandLine } from '../policy/shell-syntax.ts';

export interface Blocked {
  action: 'read' | 'write' | 'network';
  target: string;
}

export interface Trace {
  command: string;
  cwd: string;
  home: string;
  output: string;
  report: Report;
}

const NOT_WRITTEN = /read-only file system|EROFS|resource busy|EBUSY/i;
const NOT_FOUND = /no such file|ENOENT|permission denied|EACCES|not permitted|EPERM|nonexistent|not found|cannot find/i;
const WRITING = /\b(create|creating|touch|mkdir|write|remove|move)\b/i;
const QUOTED = /['"‘`]([^'"’`\n]+)['"’`]/g;
const MAX_LINES = 50;
const MAX_LINE_LENGTH = 2000;
const MAX_WORDS = 200;

/** A message sets a path off with quotes, with colons or with spaces. A whole path beats whatever else it names. */
function pathsIn(line: string): string[] {
  const quoted = [...line.matchAll(QUOTED)].map(([, path = '']) => path);
  const fields = line
    .split(': ')
    .slice(1)
    .map((field) => field.replace(/^[^/]*? (?=[/.~])/, ''))
    .filter((field) => /^[/.~]|^\S+$/.test(field));
  const found = quoted.length > 0 ? quoted : fields;
  return found.some(isAbsolute) ? found.filter(isAbsolute) : found;
}

/** Where a command finds a path in the `/tmp` that is its own. */
function inOwnTmp(rules: readonly Rule[], path: string): string | undefined {
  const { path: top, standIn } = ruleFor(rules, path);
  const first = path.split('/', 3).join('/');
  const isShared = path !== top && rules.some((rule) => isAtOrBelow(first, rule.path));
  return top === '/tmp' && standIn && !isShared ? standIn + path.slice(top.length) : undefined;
}

function isWritable(rules: readonly Rule[], path: string): boolean {
  const { path: top, access } = ruleFor(rules, path);
  return top === '/tmp' ? inOwnTmp(rules, path) !== undefined : access === 'write' || access === 'scratch';
}

/** Whether it is there for the owner, and not for a command. A folder on the way to an open one is there for both. */
function isHidden(rules: readonly Rule[], path: string): boolean {
  const { path: top, access } = ruleFor(rules, path);
  const isMissing = access === 'hidden' || (top === '/tmp' && !statsOf(inOwnTmp(rules, path) ?? ''));
  const leadsToOpen = rules.some((rule) => rule.access !== 'hidden' && isAtOrBelow(path, rule.path));
  return isMissing && !leadsToOpen && statsOf(path) !== undefined;
}

export function blockedPaths({ command, cwd, home, output, report }: Trace, rules: readonly Rule[]): Blocked[] {
  const start = report.cwd?.startsWith('/') ? report.cwd : cwd;
  const placed = (words: string[]): string[] => {
    const paths = words.filter((word) => /^[^\0]+$/.test(word)).slice(0, MAX_WORDS);
    const places = new Set(paths.map((word) => physical(resolve(locate(word, start, home)))));
    return [...places].filter((path) => !/^\/(dev|proc)(\/|$)/.test(path));
  };
  const lines = output.split('\n').filter((line) => line.length < MAX_LINE_LENGTH);
  const inErrors = (...patterns: RegExp[]): string[] =>
    lines
      .filter((line) => patterns.every((pattern) => pattern.test(line)))
      .slice(0, MAX_LINES)
      .flatMap(pathsIn);
  const { commands } = parseCommandLine(command);
  const speltOut = (words: string[]): string[] =>
    words.map((word) => word.replace(/^\$(HOME\b|\{HOME\})/, '~')).filter((word) => !word.includes('$'));

  // A relative path counts only with an error to show for it, since the command may have been elsewhere then.
  const redirected = speltOut(commands.flatMap(({ writes }) => writes)).filter(
    (word) => /^[/~]/.test(word) || output.includes(`${word}: `),
  );
  const written = placed([...inErrors(NOT_WRITTEN), ...inErrors(NOT_FOUND, WRITING), ...redirected]).filter(
    (path) => !isWritable(rules, path),
  );
  const given = speltOut(commands.flatMap(({ words, reads }) => [...words.slice(1), ...reads]));
  const read = placed([...given.filter((word) => /^~|\//.test(word)), ...inErrors(NOT_FOUND)]).filter(
    (path) => isHidden(rules, path) && !written.includes(path),
  );
  return [
    ...written.map((target): Blocked => ({ action: 'write', target })),
    ...read.map((target): Blocked => ({ action: 'read', target })),
  ];
}

/** `refused` are the proxy's `host:port`. */
export function blockedHosts(
  { command, output, report }: Trace,
  refused: readonly string[],
  hosts: readonly string[],
): Blocked[] {
  const byProxy = refused.map((address) => {
    const [, host = '', port] = /^\[?(.*?)\]?:(\d+)$/.exec(address) ?? [];
    if (host === 'localhost') return `127.0.0.1:${port}`;
    return isIP(host) ? `${isIP(host) === 6 ? `[${host}]` : host}:${port}` : host.toLowerCase();
  });
  // A program that ignores the proxy finds no network at all.
  const direct = [
    ...output.matchAll(/(?:EAI_AGAIN|could not resolve host(?:name)?:?) ([a-z\d-]+(?:\.[a-z\d-]+)+)/gi),
    ...output.matchAll(/ENETUNREACH ([\d.]+:\d+)/g),
  ].map(([, host = '']) => host.toLowerCase());
  const isAllowed = (host: string): boolean =>
    hosts.some((each) => each === host || (each.startsWith('*.') && host.endsWith(each.slice(1))));
  const local = report.hitClosedPort ? servedOutside(`${command}\n${output}`, hosts) : [];
  const targets = new Set([...byProxy, ...direct.filter((host) => !isAllowed(host)), ...local]);
  return [...targets].map((target) => ({ action: 'network', target }));
}

/** The loopback ports in the text that the command may not reach, and on which this machine does listen. */
function servedOutside(text: string, hosts: readonly string[]): string[] {
  const tables = ['tcp', 'tcp6'].map((name) => `/proc/net/${name}`).filter((file) => statsOf(file));
  const listening = tables
    .flatMap((file) => [...readFileSync(file, 'utf8').matchAll(/:([\dA-F]{4}) 0+:0000 0A /g)])
    .map(([, port = '']) => Number.parseInt(port, 16));
  const allowed = loopbackPorts(hosts).map(({ port }) => port);
  return [...text.matchAll(/(?:127\.0\.0\.1|localhost)\W{1,4}(?:port |p )?(\d{2,5})\b/g)]
    .map(([, port]) => Number(port))
    .filter((port) => listening.includes(port) && !allowed.includes(port))
    .map((port) => `127.0.0.1:${port}`);
}
