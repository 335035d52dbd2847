import { expect, test } from 'vitest';
import { summaryOf } from '../../../src/engines/docker/container-list.js';

const summarize = (Status: string, more = {}) => summaryOf({ Id: 'a', State: 'running', Status, ...more }, 0);

test.each([
  ['Up Less than a second', 3],
  ['Up 1 second (health: starting)', 3],
  ['Up About a minute (healthy)', 121],
  ['Exited (137) 59 minutes ago', 3601],
  ['Up About an hour (Paused)', 7201],
  ['Up 2 weeks', 3 * 604_800 + 1],
  ['Up 3 months', null],
  ['Created', null],
])('"%s" is at most %s seconds old', (status, seconds) => {
  expect(summarize(status).startedOrFinishedAfter).toBe(seconds && -seconds * 1000);
});

test.each([
  ['Up 1 second (health: starting)', 'starting'],
  ['Up 2 days (unhealthy)', 'unhealthy'],
  ['Up 2 days (Paused)', null],
])('"%s" has the health %s', (status, health) => {
  expect(summarize(status).health).toBe(health);
});

test('the digest follows the exit code and the ports, but not the age or their order', () => {
  const [a, b] = [{ PublicPort: 1 }, { PublicPort: 2 }];
  const { digest } = summarize('Exited (1) 5 seconds ago', { Ports: [a, b] });
  expect(summarize('Exited (1) About an hour ago', { Ports: [b, a] }).digest).toBe(digest);
  expect(summarize('Exited (2) 5 seconds ago', { Ports: [a, b] }).digest).not.toBe(digest);
  expect(summarize('Exited (1) 5 seconds ago', { Ports: [a] }).digest).not.toBe(digest);
});
