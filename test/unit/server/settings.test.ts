import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { flagOf, readSetting, readSettings, type SettingName } from '../../../src/server/settings.js';

test.each<[SettingName, string, unknown]>([
  ['port', ' 8080\r', 8080],
  ['maxObjects', '100,000', 100_000],
  ['host', 'LocalHost', 'localhost'],
  ['host', '::1', '::1'],
  ['dataDir', '~/portolan/', `${homedir()}/portolan`],
  ['staleTtl', '2 Days', 172_800_000],
  ['maxRequestSize', '2MB', 2 * 1024 * 1024],
  ['allowOrigin', 'HTTP://App.example:5173/', ['http://app.example:5173']],
  ['logLevel', 'WARN', 'warn'],
  ['databaseUrl', 'file:/var/p.db', { provider: 'sqlite', file: '/var/p.db' }],
  [
    'runtime',
    'Docker = /run/docker.sock',
    [{ engineType: 'docker', endpoint: 'unix:///run/docker.sock', tlsDirectory: null }],
  ],
])('%s parses %j', (name, text, value) => {
  expect(readSetting(name, { [name]: [text] }, {})).toEqual(value);
});

test.each<[SettingName, string]>([
  ['port', '70000'],
  ['port', '80a'],
  ['port', ''],
  ['host', '0.0.0.0:4000'],
  ['history', '30'],
  ['resyncInterval', '1y'],
  ['maxRequestSize', 'big'],
  ['allowOrigin', '*'],
  ['runtime', '/run/docker.sock'],
  ['runtime', 'docker=ftp://host'],
  ['databaseUrl', 'mysql://me:hunter2@db/portolan'],
])('%s refuses %j, naming the flag and no password', (name, text) => {
  expect(() => readSetting(name, { [name]: [text] }, {})).toThrow(
    new RegExp(`^${flagOf(name)}(?!.*hunter2)`),
  );
});

test('a flag wins over its variable, and an empty variable is unset', () => {
  const env = { PORTOLAN_PORT: '1', PORTOLAN_HOST: '', PORTOLAN_NO_AUTH: 'Yes', PORTOLAN_ALLOW_HOST: 'a, b' };
  expect(readSettings({ port: ['2'] }, env)).toMatchObject({
    port: 2,
    host: '127.0.0.1',
    noAuth: true,
    allowHost: ['a', 'b'],
  });
});

test('the error for a bad variable names the variable, not the flag', () => {
  expect(() => readSettings({}, { PORTOLAN_PORT: 'x' })).toThrow(/^PORTOLAN_PORT must be/);
});

test('--no-auth is refused on a non-loopback address', () => {
  expect(() => readSettings({ noAuth: ['true'], host: ['0.0.0.0'] }, {})).toThrow(/only for a loopback/);
});
