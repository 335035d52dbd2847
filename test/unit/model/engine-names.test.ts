import { expect, test } from 'vitest';
import { engineNameOf } from '../../../src/model/engine-names.js';

test.each([
  ['cri-o', 'containerd v2.1.9', 'containerd (CRI)'],
  ['cri-o', '1.33.0', 'cri-o'],
  ['cri-o', null, 'CRI'],
  ['containerd', '2.1.9', 'containerd'],
] as const)('the type %s with the version %s is called %s', (engineType, version, name) => {
  expect(engineNameOf({ engineType, version })).toBe(name);
});
