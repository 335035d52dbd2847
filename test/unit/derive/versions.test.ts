import { expect, test } from 'vitest';
import { checkRequirements, satisfies, upstreamOf } from '../../../src/derive/versions.js';

test.each([
  ['>=18', ['18.0.0', 'v18.20.4', '22'], ['17.9.1', '8.18.0']],
  ['18+', ['18.20.4', '20.1'], ['16.20.2']],
  [' V18+ ', ['18.20.4'], ['16.20.2']],
  ['3.10+', ['3.10.0', '3.12.1'], ['3.9.18']],
  ['^20.1', ['20.1.0', '20.19.5'], ['20.0.9', '21.0.0']],
  ['3.11', ['3.11.2', '3.11'], ['3.1.1', '3.110.0', '3.12.0']],
  ['==3.11.*', ['3.11.2'], ['3.12.0']],
  ['~=3.10', ['3.10.1', '3.13.0'], ['3.9.0', '4.0.0']],
  ['>=3.10,<3.13', ['3.10.0', '3.12.9'], ['3.9.2', '3.13.0', '3.13.0rc1']],
  ['>= 3.10, < 3.13', ['3.11.2'], ['3.13.1']],
  ['>=go1.22', ['go1.22.1', '1.23'], ['go1.9.7']],
  ['8', ['1.8.0_392', '8.0.1'], ['1.8.0', '11.0.2']],
  ['1.8', ['1.8.0_392'], ['18.0.1']],
  ['>=11', ['17.0.9', '21'], ['1.8.0_392']],
  ['<8', ['1.7.0_80'], ['1.8.0_392']],
  ['>=1.8.0_300', ['1.8.0_392', '11.0.1'], ['1.8.0_292']],
  ['>=2.39.5', ['1:2.39.5-0+deb12u2', '2.40.0'], ['2.39.5-rc1', '1:2.39.2-1']],
  ['>=22.04', ['22.4', '23.01'], ['22.03']],
  ['18 || 20', ['20.1.0'], ['19.0.0']],
  ['*', ['0.1'], [null, 'unknown']],
])('%s', (range, fitting, others) => {
  expect([...fitting, ...others].filter((version) => satisfies(version, range))).toEqual(fitting);
});

test.each(['latest', '>=', '>=eighteen', '18 and up', '!=3.11', '1.2.3.4.5', '>=18 nonsense', ','])(
  '%j is refused with an example',
  (version) => {
    expect(() => checkRequirements([{ command: 'node', version }])).toThrow(
      /is not a version range\. Write it like >=18/,
    );
  },
);

test.each(['', '..', 'bin/node', 'node>=18', 'a\0'])('%j is refused as a command name', (command) => {
  expect(() => checkRequirements([{ command }])).toThrow(/bare name/);
});

test.each([
  ['1:2.39.5-0+deb12u2', '2.39.5'],
  ['18.20.4+dfsg-1~deb12u1', '18.20.4'],
  ['9.2.0~ds1-1', '9.2.0'],
  ['1:1.2.13.dfsg-1', '1.2.13'],
  ['5.6.1+really5.4.5-1', '5.4.5'],
  ['3.13.0~rc2-1', '3.13.0~rc2'],
  ['2.4.5ubuntu1', '2.4.5'],
  ['20.11.1-r0', '20.11.1'],
  ['20.11.1-1nodesource1', '20.11.1'],
  ['', null],
])('the upstream version of %j is %j', (packaged, upstream) => {
  expect(upstreamOf(packaged)).toBe(upstream);
});
