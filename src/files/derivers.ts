import type { Deriver } from '../ledger/plan.js';
import { deriveEquivalence } from './equivalence.js';
import { deriveHostTrees } from './host-trees.js';
import { deriveWindowTrees } from './window-trees.js';

/** Each works on what those before it have written. */
export const FILE_DERIVERS: readonly Deriver[] = [deriveWindowTrees, deriveHostTrees, deriveEquivalence];
