import type { ReactNode } from 'react';
import { formatTokens, formatUsd } from '../../core/budget/usage.ts';
import type { RunView } from '../api-types.ts';

interface Props extends Pick<RunView, 'tokens' | 'costUsd' | 'estimated'> {
  /** The record of one of the runs cannot be read. */
  partial?: boolean;
}

export function RunCost({ tokens, costUsd, estimated, partial }: Props): ReactNode {
  const doubt = partial ? 'At least ' : estimated ? 'about ' : '';
  return `${doubt}${formatTokens(tokens)} tokens · ${formatUsd(costUsd)}`;
}
