// A git address as the owner types it. It may have been pasted from anywhere.
import { invalidInput } from '../errors.ts';
import { clip } from '../text/text.ts';

export interface Address {
  url: string;
  /** Inside the repository, with no slash at either end. Empty for its top. */
  folder: string;
}

const SAFE = [
  /^(https|ssh):\/\/(\w[^\s/@]*@)?[A-Za-z\d][\w.-]*(:\d+)?\/\S+$/,
  /^\w[\w.-]*@[A-Za-z\d][\w.-]*:[\w~/]\S*$/,
  /^file:\/\/\/.+$/,
];
const FORMS =
  'Give a folder, or an address such as https://host/team.git or git@host:team.git, with #folder for a folder inside it.';

/** The same without a password or token. Only over HTTP can the user's name be a token, and ssh needs it. */
export const withoutLogin = (address: string): string =>
  address.replace(/(https?:\/\/)[^\s/]*@/gi, '$1').replace(/(:\/\/[^\s/:@]*):[^\s/]*@/g, '$1@');

/** Undefined for what names a folder. Refuses what git would take for an option, or hand to a helper program. */
export function addressFrom(typed: string): Address | undefined {
  if (!/^(-|[\w+.-]+:[:/]|[^\s/]+@[^\s/]*:)/.test(typed)) return undefined;
  const [url = '', inside = ''] = typed.split(/#(.*)/s);
  const steps = inside.split('/').filter(Boolean);
  if (/\p{Cc}/u.test(typed) || !SAFE.some((form) => form.test(url)) || steps.some((step) => /^\.\.?$/.test(step)))
    throw invalidInput(`"${clip(withoutLogin(typed), 200)}" is not an address that aweek clones.`, FORMS);
  return { url, folder: steps.join('/') };
}
