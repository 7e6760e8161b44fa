// Work that an agent handed on without waiting, until one of its runs has been told the result.
import { Type } from '@sinclair/typebox';
import { Child } from '../core/task.ts';
import { agentFolder } from './agents.ts';
import type { Files, Transaction } from './files.ts';

const HandedOnFile = Type.Object({ children: Type.Array(Child) });
const pathOf = (slug: string): string => `${agentFolder(slug)}/handed-on.json`;

export function readHandedOn(files: Files, slug: string): Child[] {
  return files.read(pathOf(slug), HandedOnFile)?.children ?? [];
}

export function writeHandedOn(tx: Transaction, slug: string, children: Child[]): void {
  tx.write(pathOf(slug), HandedOnFile, { children });
}
