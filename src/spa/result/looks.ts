import { Eye, GitMerge, PackageCheck, RotateCcw, Trash2 } from 'lucide-react';
import type { ResultState } from '../../core/result/state.ts';
import type { Look } from '../ui/status.tsx';

export const RESULT_LOOKS: Record<Exclude<ResultState, 'none'>, Look> = {
  revising: { label: 'Being revised', icon: RotateCcw, tone: 'plain' },
  'in-review': { label: 'In review', icon: Eye, tone: 'plain' },
  ready: { label: 'Ready', icon: PackageCheck, tone: 'accent' },
  accepted: { label: 'Accepted', icon: GitMerge, tone: 'good' },
  discarded: { label: 'Discarded', icon: Trash2, tone: 'plain' },
};
