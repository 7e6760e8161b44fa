import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { diagnose } from './diagnosis.ts';

const ALL = ['bwrap', 'socat', 'bash', 'which'];
const APPARMOR = { 'proc/sys/kernel/apparmor_restrict_unprivileged_userns': '1\n' };

const SYSTEMS: [system: string, files: Record<string, string>, programs: string[], fix: string][] = [
  [
    'Mint',
    { 'etc/os-release': 'ID=linuxmint\nID_LIKE="ubuntu debian"' },
    ['bash', 'which'],
    'apt-get install bubblewrap socat',
  ],
  ['Fedora', { 'etc/os-release': 'ID=fedora' }, ['bash', 'socat'], 'dnf install bubblewrap which'],
  ['Arch', { 'etc/os-release': 'ID=arch' }, ['bash', 'bwrap', 'which'], 'pacman -S socat'],
  ['an unknown one', {}, ['bash', 'which'], "bubblewrap and socat with this system's package manager"],
  ['Ubuntu 24.04', APPARMOR, ALL, '/bin/bwrap flags=(unconfined) { userns, }'],
  ['Docker on Ubuntu', { ...APPARMOR, '.dockerenv': '' }, ALL, '--security-opt seccomp=unconfined'],
  ['an old Debian', { 'proc/sys/kernel/unprivileged_userns_clone': '0' }, ALL, 'kernel.unprivileged_userns_clone=1'],
  ['a hardened one', { 'proc/sys/user/max_user_namespaces': '0' }, ALL, 'user.max_user_namespaces=15000'],
];

test.runIf(process.platform === 'linux').each(SYSTEMS)('the fix on %s', (_, files, programs, fix) => {
  const root = mkdtempSync(join(tmpdir(), 'aweek-system-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of [...Object.entries(files), ...programs.map((name) => [`bin/${name}`, ''])]) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode: 0o755 });
  }
  expect(diagnose('bwrap: Permission denied', { PATH: join(root, 'bin') }, root).fix).toContain(fix);
});
