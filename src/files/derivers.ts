import type { Deriver } from '../changelog/write-plan.js';
import { deriveEquivalence } from './equivalence.js';
import { deriveHostTrees } from './host-trees.js';
import { deriveMountTrees } from './mount-trees.js';

/** Each works on what those before it have written. */
export const FILE_DERIVERS: readonly Deriver[] = [deriveMountTrees, deriveHostTrees, deriveEquivalence];
