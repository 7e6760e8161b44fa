import type { AgentSettings } from '../../core/agent.ts';
import type { Transaction } from '../../store/files.ts';
import type { FromFile } from '../hire/from-file.ts';
import type { Context } from '../operation.ts';
import type { Border } from './border.ts';
import type { Source } from './source.ts';

export interface Request {
  source: Source;
  /** Removes the routines that the source's agents have and its files lack. */
  prune?: boolean;
  /**
   * What the owner chose for agents that must be new. An identity file or a plan.md that is there already is used as it
   * is, and the model and limits of that identity file count unless these settings say otherwise.
   */
  hiring?: Partial<Pick<AgentSettings, 'model' | 'access'>>;
}

/** What each step has as it stages the source's team in a transaction, which may never be committed. */
export interface Stage extends Request {
  tx: Transaction;
  context: Context;
  border: Border;
  /** What the owner should know beside the difference. */
  notes: string[];
  /** What hiring took from identity files that were there. */
  taken: FromFile[];
}
