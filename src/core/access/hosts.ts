import { Type } from '@sinclair/typebox';
import { invalidInput } from '../errors.ts';
import { Text } from '../fields.ts';
import { clip } from '../text/text.ts';

const FORMS = 'A host is a name such as example.com, a *.example.com, or an address:port such as 127.0.0.1:5432.';
const NAME = /^[a-z\d_-]+(\.[a-z\d_-]+)*$/;
const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443' };

export const Hosts = (description: string): ReturnType<typeof Type.Array<ReturnType<typeof Text>>> =>
  Type.Array(Text(300), { maxItems: 200, description });

/** The host as it is stored, from a host or a whole web address as people paste one. */
export function hostFrom(typed: string): string {
  const refuse = (cause: string): Error => invalidInput(`"${clip(typed, 200)}" ${cause}.`, FORMS);
  const text = typed.trim();
  const scheme = /^[a-z][a-z\d+.-]*:\/\//i.exec(text)?.[0];
  const address = text.slice(scheme?.length).replaceAll('\\', '/');
  const [, wildcard = '', rest = ''] = /^(?:\/\/)?(\*\.)?(.*)$/s.exec(address) ?? [];
  if (/\s|^\//.test(rest) || !URL.canParse(`http://${rest}`)) throw refuse('is not a host');
  const hostname = new URL(`http://${rest}`).hostname.replace(/\.$/, '');
  // Under http, the parser would drop port 80.
  const port = new URL(`any://${rest}`).port;
  if (hostname.includes('*')) throw refuse('has a * that does not stand for subdomains');

  const isAddress = /^(\[.*\]|\d+(\.\d+){3}|(.*\.)?localhost)$/.test(hostname);
  if (!isAddress && !NAME.test(hostname)) throw refuse('is not a host');
  if (wildcard && (isAddress || !hostname.includes('.'))) throw refuse('would open too much');
  if (!isAddress) return wildcard + hostname + (port ? `:${port}` : '');
  const served = port || DEFAULT_PORTS[scheme?.slice(0, -2).toLowerCase() ?? ''];
  if (!served) throw refuse('needs a port, or it would open every service at that address');
  return `${hostname}:${served}`;
}
