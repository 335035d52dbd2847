import { expect, test } from 'vitest';
import { GoBuildInfo } from '../../../src/executables/go-build-info.js';
import { knownTool } from '../../../src/executables/probe-table.js';
import { interpreterOf, shebangOf } from '../../../src/executables/shebang.js';

test.each([
  ['#!/bin/sh\n', 'sh'],
  ['#! /usr/bin/perl -w\r\n', 'perl'],
  ['#!/usr/bin/env python3\n', 'python3'],
  ['#!/usr/bin/env -S DEBUG=1 deno run\n', 'deno'],
  ['#!/usr/bin/env -S -u HOME -C /srv node\n', 'node'],
  ['#!/bin/sh\0junk\n', 'sh'],
  ['#!/\n', null],
  ['#!\n/bin/sh', null],
  ['\x7fELF', null],
])('the interpreter of %j is %j', (start, interpreter) => {
  expect(interpreterOf(shebangOf(start))).toBe(interpreter);
});

test.each([
  ['node', 'v18.20.4\n', '18.20.4'],
  ['python3.13', 'Python 3.13.0rc2\n', '3.13.0rc2'],
  ['go', 'go version go1.22.1 linux/amd64\n', '1.22.1'],
  ['java', 'Picked up JAVA_TOOL_OPTIONS: -Xmx1g\nopenjdk version "1.8.0_392"\n', '1.8.0_392'],
  ['java', 'openjdk version "21" 2023-09-19\n', '21'],
  ['gcc', 'gcc (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0\n', '11.4.0'],
  ['rustc', 'rustc 1.77.0-nightly (abc 2024-01-01)\n', '1.77.0-nightly'],
  ['perl', '\nThis is perl 5, version 36, subversion 0 (v5.36.0) built for x86_64\n', '5.36.0'],
  ['bash', 'GNU bash, version 5.2.15(1)-release (x86_64-pc-linux-gnu)\n', '5.2.15'],
  ['openssl', 'OpenSSL 1.1.1w  11 Sep 2023\n', '1.1.1w'],
  ['gopls', 'golang.org/x/tools/gopls v0.15.3\n', '0.15.3'],
  ['npm', 'npm WARN does not support Node.js v12.1.0\n10.2.4\n', '10.2.4'],
  ['node', 'error: 127 libraries are missing\n', undefined],
  ['node', `v${'1'.repeat(200)}\n`, undefined],
  ['docker', 'podman version 4.3.1\n', undefined],
])('%s printing %j is %s', (command, output, version) => {
  expect(knownTool(command)!.output.exec(output)?.[1]).toBe(version);
});

test.each(['deploy.sh', 'node2', 'my-node', 'gitk', 'python3-config', 'constructor'])(
  '%s is never run',
  (command) => {
    expect(knownTool(command)).toBeUndefined();
  },
);

function record(modules: string) {
  const header = Buffer.concat([Buffer.from('\xff Go buildinf:\x08\x02', 'latin1')], 32);
  return Buffer.concat([header, Buffer.from(`\x08go1.22.1\x7f${'x'.repeat(16)}${modules}`)], 4096);
}

test.each([
  ['a module', [record('path\tx/gopls\nmod\tx/gopls\tv0.15.3\th1:a\ndep\tx/mod\tv0.17.0\th1:b\n')], '0.15.3'],
  ['Go itself', [record('path\tcmd/go\n')], '1.22.1'],
  ['a checkout', [record('path\tx\nmod\tx\t(devel)\t\ndep\tx/mod\tv0.17.0\th1:b\n')], null],
  ['a commit', [record('path\tx\nmod\tx\tv0.0.0-20240101000000-abcdef123456\t\n')], null],
  [
    'a binary that embeds another',
    [record('path\tx\nmod\tx\t(devel)\t\n'), record('path\ty\nmod\ty\tv1.0.0\t\n')],
    null,
  ],
  ['text that only looks like a version', [Buffer.from('go1.22.1 version 1.2.3')], null],
])("Go's build info in %s, however it is cut into chunks", (_, parts, version) => {
  const binary = Buffer.concat([Buffer.alloc(4096), ...parts]);
  for (const size of [7, 4100, 1 << 16]) {
    const info = new GoBuildInfo();
    for (let at = 0; at < binary.length; at += size) info.update(binary.subarray(at, at + size));
    expect(info.finish()).toBe(version);
  }
});
