// Why the sandbox did not start, and how to fix that on this system.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clip, oneLine } from '../../core/text/text.ts';
import type { Environment } from '../../files/environment.ts';
import { findOnPath } from '../path.ts';
import { IS_LINUX, NEEDED_PROGRAMS } from './sandbox.ts';

export interface Trouble {
  problem: string;
  fix: string;
}

const INSTALLERS: [family: RegExp, command: string][] = [
  [/debian|ubuntu/, 'apt-get install'],
  [/fedora|rhel|centos|amzn/, 'dnf install'],
  [/suse/, 'zypper install'],
  [/arch/, 'pacman -S'],
  [/alpine/, 'apk add'],
];
/** Each forbids user namespaces when it has the first value. */
const SWITCHES = [
  ['kernel.unprivileged_userns_clone', '0', '1'],
  ['user.max_user_namespaces', '0', '15000'],
] as const;

/** `output` is what the failed start printed. The system's files are read below `root`. */
export function diagnose(output: string, env: Environment, root = '/'): Trouble {
  const read = (path: string): string | undefined => {
    try {
      return readFileSync(join(root, path), 'utf8').trim();
    } catch {
      return undefined;
    }
  };
  const setting = (name: string): string | undefined => read(`proc/sys/${name.replace('.', '/')}`);
  const sudo = process.getuid?.() === 0 ? '' : 'sudo ';

  const missing = NEEDED_PROGRAMS.filter((name) => !findOnPath(name, env));
  if (missing.length > 0) {
    const packages = missing.map((name) => (name === 'bwrap' ? 'bubblewrap' : name));
    const family =
      read('etc/os-release')
        ?.match(/^ID(_LIKE)?=.*/gm)
        ?.join() ?? '';
    const installer = INSTALLERS.find(([pattern]) => pattern.test(family))?.[1];
    return {
      problem: `The sandbox needs ${packages.join(' and ')}, which ${missing.length > 1 ? 'are' : 'is'} not on the PATH.`,
      fix: installer
        ? `${sudo}${installer} ${packages.join(' ')}`
        : `Install ${packages.join(' and ')} with this system's package manager.`,
    };
  }

  const problem = `The sandbox cannot start: ${clip(oneLine(output), 300)}`;
  if (!IS_LINUX || !/bwrap|bubblewrap|Unsupported platform|CAP_SETFCAP/.test(output))
    return { problem, fix: 'Remove that cause, and run `aweek doctor` again.' };
  if (output.includes('--disable-userns'))
    return { problem, fix: 'Run aweek as an ordinary user, or install bubblewrap 0.8 or later.' };
  if (/Microsoft/.test(read('proc/version') ?? ''))
    return {
      problem: `${problem} WSL 1 has no namespaces.`,
      fix: `wsl.exe --set-version ${env.WSL_DISTRO_NAME ?? 'DISTRIBUTION'} 2`,
    };
  if (read('.dockerenv') !== undefined || read('run/.containerenv') !== undefined || env.KUBERNETES_SERVICE_HOST)
    return {
      problem: `${problem} This container may not make namespaces.`,
      fix: 'Start the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined` (for Podman, the last is `unmask=ALL`).',
    };
  if (setting('kernel.apparmor_restrict_unprivileged_userns') === '1') {
    const profile = `abi <abi/4.0>, profile bwrap ${findOnPath('bwrap', env)} flags=(unconfined) { userns, }`;
    return {
      problem: `${problem} AppArmor keeps bubblewrap from making user namespaces.`,
      fix: `echo '${profile}' | ${sudo}tee /etc/apparmor.d/bwrap && ${sudo}apparmor_parser -r /etc/apparmor.d/bwrap`,
    };
  }
  const [name, , value] = SWITCHES.find(([each, off]) => setting(each) === off) ?? [];
  if (name)
    return {
      problem: `${problem} User namespaces are switched off.`,
      fix: `echo ${name}=${value} | ${sudo}tee /etc/sysctl.d/60-user-namespaces.conf && ${sudo}sysctl --system`,
    };
  return {
    problem,
    fix: 'Let this user make user namespaces, so that `bwrap --unshare-all --ro-bind / / true` succeeds.',
  };
}
