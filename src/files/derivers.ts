import type { Deriver } from '../changelog/plan-log-entries.js';
import { deriveEquivalence } from './equivalence.js';
import { deriveHostTrees } from './host-trees.js';
import { deriveMountTrees } from './mount-trees.js';

/** Order matters: each deriver reads what the earlier ones wrote. */
export const FILE_DERIVERS: readonly Deriver[] = [deriveMountTrees, deriveHostTrees, deriveEquivalence];
