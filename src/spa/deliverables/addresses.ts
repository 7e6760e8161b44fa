import { percentDecoded } from '../../core/text/text.ts';

export interface FileAt {
  agent: string;
  /** Inside the agent's deliverables folder. */
  path: string;
}

export const isPicture = (path: string): boolean => /\.(png|jpe?g|gif|webp|svg)$/i.test(path);

export const isMarkdown = (path: string): boolean => /\.(md|markdown)$/i.test(path);

/** Where its bytes are. */
export function fileUrl({ agent, path }: FileAt): string {
  return `/api/agents/${encodeURIComponent(agent)}/file?${new URLSearchParams({ path })}`;
}

/** The file that a link in `from` names, unless that is on the web or outside the folder of the same task. */
export function fileBeside(from: FileAt, link: string): FileAt | undefined {
  const target = percentDecoded(link.replace(/[?#].*/s, ''));
  if (target === '' || /^([a-z][\w+.-]*:|\/\/)/i.test(link)) return undefined;
  const folders = from.path.split('/').slice(0, -1);
  // An agent is told its folder's whole path, and may link by it.
  const [, fromRoot] = target.split(`.aweek/agents/${from.agent}/artifacts/`);
  if (fromRoot === undefined && target.startsWith('/')) return undefined;
  const parts = fromRoot === undefined ? [...folders] : [];
  for (const part of (fromRoot ?? target).split('/')) {
    if (part === '..' && parts.pop() === undefined) return undefined;
    if (!['', '.', '..'].includes(part)) parts.push(part);
  }
  const staysInside = folders.length === 0 ? parts.length > 0 : parts.length > 1 && parts[0] === folders[0];
  return staysInside ? { agent: from.agent, path: parts.join('/') } : undefined;
}
