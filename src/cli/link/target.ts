import { invalidInput } from '../../core/errors.ts';
import { clip } from '../../core/text/text.ts';

/** Neither a user nor a host begins with a hyphen, so `ssh` never takes one for an option. */
const TARGET = /^(\w[\w.@+-]*@)?(?:(\w[\w.-]*)|\[([\da-f:.]+(?:%[\w.-]+)?)\]):(?!\/\/)([^\p{Cc}]+)$/iu;

/** Reads `user@server:path` as scp does. A relative path starts in the home folder there. */
export function parseTarget(typed: string): { host: string; path: string } {
  const [, user = '', name, address, path] = TARGET.exec(typed) ?? [];
  if (path) return { host: `${user}${name ?? address}`, path };
  throw invalidInput(
    `"${clip(typed, 200)}" is not a server and a folder.`,
    'Write it as for scp, such as me@server:code/shop. A port or a key goes in ~/.ssh/config.',
  );
}
