// Work that an agent delegated without waiting, until one of its runs has been told the result.
import { Type } from '@sinclair/typebox';
import { Child, type Task } from '../../core/task/task.ts';
import type { Files, Transaction } from '../files.ts';
import { agentFolder } from './agents.ts';

const DelegatedFile = Type.Object({ children: Type.Array(Child) });
const pathOf = (slug: string): string => `${agentFolder(slug)}/handed-on.json`;

export function readDelegated(files: Files, slug: string): Child[] {
  return files.read(pathOf(slug), DelegatedFile)?.children ?? [];
}

export function writeDelegated(tx: Transaction, slug: string, children: Child[]): void {
  tx.write(pathOf(slug), DelegatedFile, { children });
}

/** Has a later run of `sender` told the task's result, once. */
export function addDelegated(tx: Transaction, sender: string, { id, agent, title }: Task): void {
  const others = readDelegated(tx, sender).filter((each) => each.id !== id);
  writeDelegated(tx, sender, [...others, { id, agent, title, state: 'sent' }]);
}
