// What the sandbox kept from a command. The proxy knows the hosts that it refused. The kernel tells nobody, so paths
// and this machine's ports are read from the command's words and its error messages. That only ever shapes a message.
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { dirname, resolve } from 'node:path';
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

/** A message sets a path off with quotes, with colons or with spaces. */
function pathsIn(line: string): string[] {
  const quoted = [...line.matchAll(QUOTED)].map(([, path = '']) => path);
  const fields = line
    .split(': ')
    .slice(1)
    .map((field) => field.replace(/^.*? (?=[/.~])/, (start) => (start.includes('/') ? start : '')));
  return quoted.length > 0 ? quoted : fields.filter((field) => /^[/.~]|^\S+$/.test(field));
}

export function blockedPaths({ command, cwd, home, output, report }: Trace, rules: readonly Rule[]): Blocked[] {
  const start = report.cwd?.startsWith('/') ? report.cwd : cwd;
  const place = (word: string): string =>
    physical(resolve(locate(word.replace(/^\$(HOME\b|\{HOME\})/, '~'), start, home)));
  const isSpeltOut = (word: string): boolean => !/[$*]/.test(word.replace(/^\$\{?HOME/, ''));
  const { commands } = parseCommandLine(command);
  const lines = output.split('\n').filter((line) => line.length < MAX_LINE_LENGTH);
  const named = (pattern: RegExp, also = /./): string[] =>
    lines
      .filter((line) => pattern.test(line) && also.test(line))
      .slice(0, MAX_LINES)
      .flatMap(pathsIn);
  const all = (...words: string[][]): string[] =>
    [
      ...new Set(
        words
          .flat()
          .filter((word) => /^[^\0]+$/.test(word))
          .slice(0, MAX_WORDS)
          .map(place),
      ),
    ].filter((path) => !/^\/(dev|proc)(\/|$)/.test(path));

  const isOpen = ({ access }: Rule): boolean => access !== 'hidden';
  // A command has a /tmp of its own, in which the machine's is hidden.
  const isHidden = (path: string): boolean => !isOpen(ruleFor(rules, path)) || ruleFor(rules, path).path === '/tmp';
  const isPrivate = (path: string): boolean =>
    ruleFor(rules, path).path === '/tmp' &&
    !rules.some((rule) => isOpen(rule) && isAtOrBelow(path.split('/', 3).join('/'), rule.path) && rule.path !== '/tmp');
  const isWritable = (path: string): boolean =>
    /write|scratch/.test(ruleFor(rules, path).access) && (!isHidden(path) || isPrivate(path));
  const leadsToOpen = (path: string): boolean => rules.some((rule) => isOpen(rule) && isAtOrBelow(path, rule.path));

  const written = [
    ...all(named(NOT_WRITTEN)),
    ...all(commands.flatMap(({ writes }) => writes).filter(isSpeltOut), named(NOT_FOUND, WRITING)).filter((path) =>
      statsOf(dirname(path)),
    ),
  ].filter((path) => !isWritable(path));
  const read = all(
    commands
      .flatMap(({ words, reads }) => [...words.slice(1), ...reads])
      .filter((word) => /^[~$]|\//.test(word) && isSpeltOut(word)),
    named(NOT_FOUND),
  ).filter((path) => isHidden(path) && statsOf(path) && !leadsToOpen(path) && !written.includes(path));
  return [
    ...[...new Set(written)].map((target): Blocked => ({ action: 'write', target })),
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
  const local = report.wasTurnedAway ? servedOutside(`${command}\n${output}`, hosts) : [];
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
