// Work that an agent handed on without waiting, until one of its runs has been told the result.
import { Type } from '@sinclair/typebox';
import { Child, type Task } from '../../core/task/task.ts';
import type { Files, Transaction } from '../files.ts';
import { agentFolder } from './agents.ts';

const HandedOnFile = Type.Object({ children: Type.Array(Child) });
const pathOf = (slug: string): string => `${agentFolder(slug)}/handed-on.json`;

export function readHandedOn(files: Files, slug: string): Child[] {
  return files.read(pathOf(slug), HandedOnFile)?.children ?? [];
}

export function writeHandedOn(tx: Transaction, slug: string, children: Child[]): void {
  tx.write(pathOf(slug), HandedOnFile, { children });
}

/** Has a later run of `sender` told the task's result, once. */
export function addHandedOn(tx: Transaction, sender: string, { id, agent, title }: Task): void {
  const others = readHandedOn(tx, sender).filter((each) => each.id !== id);
  writeHandedOn(tx, sender, [...others, { id, agent, title, state: 'sent' }]);
}
