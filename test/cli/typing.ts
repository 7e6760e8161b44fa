// The built CLI as a person uses it: in a pipe, or at a real terminal.
import { spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';
import { expect, onTestFinished, vi } from 'vitest';
import { ownProgram } from '../../src/process/installation.ts';
import type { Sandbox } from '../support/sandbox.ts';

/** A command line's words, with quotes as a shell reads them. */
export function wordsOf(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\\.|[^\s"'])+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, '$1$2$3'));
}

const argsOf = (line: string | string[]) => (typeof line === 'string' ? wordsOf(line.replace(/^aweek /, '')) : line);

/** What a command that must succeed prints. Whatever it is, it fits 80 columns, paths and commands aside. */
export async function type(box: Sandbox, line: string | string[], more: Parameters<Sandbox['cli']>[1] = {}) {
  const args = argsOf(line);
  const { code, stdout, stderr } = await box.cli(args, more);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  const wide = stdout.split('\n').filter((each) => stringWidth(each) > 80 && !/→|\/tmp|\/var/.test(each));
  if (!args.includes('--json')) expect(wide).toEqual([]);
  return stdout;
}

export const json = async (box: Sandbox, line: string) => JSON.parse(await type(box, `${line} --json`));

/** The error of a command that must fail, and change nothing. */
export async function refused(box: Sandbox, line: string | string[]) {
  const before = box.snapshot();
  const { code, stdout, stderr } = await box.cli(argsOf(line));
  expect({ failed: code !== 0, stdout }).toEqual({ failed: true, stdout: '' });
  expect(box.snapshot()).toEqual(before);
  return stderr;
}

/** The commands that some output offers as next steps. */
export const offered = (output: string) => [...output.matchAll(/→ (aweek .*)/g)].map(([, command]) => command);

export const [ENTER, DOWN, CTRL_C] = ['\r', '\x1b[B', '\x03'];
const IN_A_PTY = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';

export function atTerminal(box: Sandbox, line: string, env: Record<string, string> = {}) {
  const sized = ['sh', '-c', 'stty cols 80 rows 40; exec "$@"', 'sh', ...ownProgram('aweek'), ...argsOf(line)];
  const child = spawn('python3', ['-c', IN_A_PTY, ...sized], {
    cwd: box.dir,
    env: { ...box.env, TERM: 'xterm', ...env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let [raw, read] = ['', 0];
  child.stdout.setEncoding('utf8').on('data', (text) => (raw += text));
  const screen = () => stripVTControlCharacters(raw).replaceAll('\r', '');
  const done = new Promise<{ code: number | null; screen: string; raw: string }>((resolve) =>
    child.on('close', (code) => resolve({ code, screen: screen(), raw })),
  );
  return {
    done,
    /** Waits until the text is newly on the screen, then presses the keys. */
    async on(text: string, keys = '') {
      await vi.waitFor(() => expect(screen().slice(read)).toContain(text), { timeout: 120_000, interval: 20 });
      read = screen().indexOf(text, read) + text.length;
      child.stdin.write(keys);
    },
  };
}
