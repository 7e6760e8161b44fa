// The agents that came with a host's plugins. Their files move with each update, so they are looked up every time.
import { basename, join } from 'node:path';
import { slugFrom } from '../core/agent.ts';
import { FileError } from '../core/errors.ts';
import type { Plugin } from '../runners/description.ts';
import { ALL_RUNNERS } from '../runners/descriptions.ts';
import { type IdentityFile, isReadme, markdownIn, nameIn, type Search } from './identity-file.ts';

function filesOf({ agentPaths }: Plugin): string[] {
  const paths = agentPaths.flatMap((path) =>
    /\.md$/i.test(path) ? [path] : markdownIn(path).map((name) => join(path, name)),
  );
  return [...new Set(paths)].filter((path) => !isReadme({ path }));
}

/** Each slug begins with its plugin's name, once. It throws if the host's list of plugins cannot be read. */
export function pluginAgents({ projectDir, env }: Search, wanted: (plugin: Plugin) => boolean): IdentityFile[] {
  return ALL_RUNNERS.flatMap(({ name: host, identities }) =>
    (identities.plugins?.(env, projectDir) ?? []).filter(wanted).flatMap((plugin) =>
      filesOf(plugin).map((path): IdentityFile => {
        const { name, root } = plugin;
        const agent = [nameIn(path) ?? ''].find(slugFrom) ?? basename(path).slice(0, -3);
        const slug = slugFrom(slugFrom(agent).startsWith(`${slugFrom(name)}-`) ? agent : `${name} ${agent}`);
        return { slug, scope: 'plugin', host, path, plugin: { name, agent, root } };
      }),
    ),
  );
}

/** Also in a plugin that is switched off: that keeps it out of the owner's sessions, and does not dismiss its agents. */
export function findPluginAgent(search: Search, slug: string): IdentityFile | undefined {
  try {
    return pluginAgents(search, ({ name }) => slug.startsWith(slugFrom(name))).find((file) => file.slug === slug);
  } catch (error) {
    // Discovery reports a list of plugins that cannot be read. It must not stop the hiring of other agents.
    if (error instanceof FileError) return undefined;
    throw error;
  }
}
