// The one user of @anthropic-ai/sandbox-runtime. The library keeps one set of rules for a whole process, so each sandbox
// has this process of its own. It holds the proxy, and clears up when its input closes, as when its worker is killed.
import { join } from 'node:path';
import { type FilesystemConfig, SandboxManager } from '@anthropic-ai/sandbox-runtime';
import { messageOf } from '../../core/errors.ts';
import { removeTree } from '../../files/folders.ts';
import { lines } from '../output.ts';
import { clearPlaceholders, type Placeholders } from './placeholders.ts';

export interface Settings {
  id: string;
  /** The sandbox's private folder. */
  folder: string;
  hosts: readonly string[];
  programs: { bash: string; bwrap?: string; socat?: string };
  placeholders?: Placeholders;
}

export type Question =
  /** Answered with a command line that runs `command` confined. Without `files`, the disk is left as it is found. */
  | { type: 'wrap'; id: string; command: string; files?: FilesystemConfig }
  /** Answered with each `host:port` that the command was refused, a line each. */
  | { type: 'refused'; id: string };

export type Answer = { text: string; error?: undefined } | { error: string };

const NO_FILE_RULES = { denyRead: [], allowWrite: [], denyWrite: [], disabled: true };
const MAX_REFUSED = 20;
/** Less than a guard gives a process between SIGTERM and SIGKILL. */
const CLEARING_MS = 1200;

export async function serveLibrary({ id, folder, hosts, programs, placeholders }: Settings): Promise<void> {
  const { bash, bwrap, socat } = programs;
  process.on('SIGTERM', () => process.stdin.destroy());
  process.stdout.on('error', () => process.stdin.destroy());
  const isLinux = process.platform === 'linux';
  const ready = SandboxManager.initialize({
    network: {
      allowedDomains: [...hosts],
      deniedDomains: [],
      allowLocalBinding: true,
      // Test runners talk to their workers over sockets. On Linux the layout hides every socket from outside.
      ...(isLinux ? { allowAllUnixSockets: true } : { allowUnixSockets: [join(folder, 'tmp')] }),
    },
    filesystem: NO_FILE_RULES,
    bwrapPath: bwrap,
    socatPath: socat,
    javaAgentJarPath: join(folder, 'open/proxy-agent.jar'),
    // It insists on finding these two, which only its own file rules and its ban on sockets would run.
    ripgrep: { command: bash },
    seccomp: { applyPath: bash },
  });
  ready.catch(() => {});

  const refused = new Map<string, Set<string>>();
  SandboxManager.getSandboxViolationStore().subscribe((violations) => {
    const { command = '', line = '' } = violations.at(-1) ?? {};
    const [address, known] = [/^deny network-outbound (\S+)/.exec(line)?.[1], refused.get(command)];
    if (address && known && known.size < MAX_REFUSED) known.add(address);
  });

  async function answer(question: Question): Promise<string> {
    await ready;
    if (question.type === 'wrap') {
      refused.set(question.id, new Set());
      const config = { filesystem: question.files ?? NO_FILE_RULES };
      const attribution = { commandId: question.id, commandText: question.id };
      return SandboxManager.wrapWithSandbox(question.command, bash, config, undefined, attribution);
    }
    const addresses = [...(refused.get(question.id) ?? [])];
    refused.delete(question.id);
    SandboxManager.cleanupAfterCommand();
    return addresses.join('\n');
  }

  for await (const line of lines(process.stdin)) {
    const given: Answer = await answer(JSON.parse(line)).then(
      (text) => ({ text }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    process.stdout.write(`${JSON.stringify(given)}\n`);
  }
  if (placeholders) await clearPlaceholders(placeholders, id, CLEARING_MS);
  removeTree(folder);
  await SandboxManager.reset();
}
