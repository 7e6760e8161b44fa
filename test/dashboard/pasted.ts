import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Locator } from 'playwright-core';
import { shellQuote } from '../../src/core/text/text.ts';
import { ownProgram } from '../../src/process/installation.ts';
import type { Sandbox } from '../support/sandbox.ts';

export const CLIPBOARD = { permissions: ['clipboard-read', 'clipboard-write'] };

/** The commands that a part of the page offers. */
export async function commandsIn(part: Locator): Promise<string[]> {
  const labels = await part
    .getByRole('button', { name: /^Copy / })
    .evaluateAll((all) => all.map((each) => each.ariaLabel));
  return labels.map((label) => label.slice('Copy '.length));
}

/** Presses the button of the first command that begins so, and gives what is then on the clipboard. */
export async function copy(part: Locator, start: string): Promise<string> {
  const button = part.getByRole('button', { name: `Copy ${start}` }).first();
  await part.page().evaluate('navigator.clipboard.writeText("")');
  await button.click();
  for (;;) {
    const copied = await part.page().evaluate<string>('navigator.clipboard.readText()');
    if (copied) return copied;
  }
}

/** Runs a line in a POSIX shell in the project, as the owner would after pasting it. */
export async function paste(box: Sandbox, line: string): Promise<string> {
  const script = `aweek() { ${ownProgram('aweek').map(shellQuote).join(' ')} "$@"; }\n${line}`;
  return (await promisify(execFile)('/bin/sh', ['-c', script], { cwd: box.dir, env: box.env })).stdout;
}
