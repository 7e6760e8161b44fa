import type { ReactNode } from 'react';
import { formatTokens, formatUsd } from '../../core/budget/usage.ts';
import type { RunView } from '../api-types.ts';

export function RunCost({ tokens, costUsd, estimated }: Pick<RunView, 'tokens' | 'costUsd' | 'estimated'>): ReactNode {
  return `${estimated ? 'about ' : ''}${formatTokens(tokens)} tokens · ${formatUsd(costUsd)}`;
}
