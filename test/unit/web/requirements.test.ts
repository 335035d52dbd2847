import { expect, test } from 'vitest';
import { parseRequirement } from '../../../src/cli/arguments.js';
import { parseRequirements } from '../../../src/web/where/requirements.js';

test.each([
  ['', []],
  [' git ', ['git']],
  ['node>=18 git', ['node: >=18', 'git']],
  ['node >= 18,git, python3@3.11,', ['node: >= 18', 'git', 'python3: 3.11']],
  [`'node>=18' "g++"`, ['node: >=18', 'g++']],
  ['python3 >=3.10, <3.13 7z', ['python3: >=3.10, <3.13', '7z']],
  ['node v20 go 1.x java 18+', ['node: v20', 'go: 1.x', 'java: 18+']],
  ['node ^18 || ^20\r\nvim', ['node: ^18 || ^20', 'vim']],
  ['git /bin/sh node>=18', ['git', '/bin/sh', 'node: >=18']],
  ['git v4l2-ctl', ['git', 'v4l2-ctl']],
  ['node >= new', ['node: >= new']],
])('%j', (text, expected) => {
  expect(
    parseRequirements(text).map(({ command, version }) => (version ? `${command}: ${version}` : command)),
  ).toEqual(expected);
});

// The dashboard is meant to be copied, and so shares no code with the command line.
test.each([
  'git',
  'g++',
  'node>=18',
  'node >= 18',
  'node@18',
  'node 18+',
  'node=20',
  'node<21',
  'go^1.2',
  'go~1.2',
  'go!=1',
  '>=18',
])('the CLI parses %j the same way', (text) => {
  const { command, version = null } = parseRequirement(text);
  expect(parseRequirements(text)).toEqual([{ command, version }]);
});
