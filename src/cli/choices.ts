// Core declares these lists beside their TypeBox schemas, which are too slow to load for `--help`. Each copy has its
// original's tuple type, so it stops compiling when the two differ.

import type * as breakdown from '../core/budget/breakdown.ts';
import type * as fields from '../core/fields.ts';

export const RUNNER_NAMES: typeof fields.RUNNER_NAMES = ['opencode', 'claude'];
export const ACCESS_LEVELS: typeof fields.ACCESS_LEVELS = ['read', 'edit', 'shell'];
export const PRIORITIES: typeof fields.PRIORITIES = ['critical', 'high', 'medium', 'low'];
export const DIMENSIONS: typeof breakdown.DIMENSIONS = ['agent', 'model', 'source', 'week'];
