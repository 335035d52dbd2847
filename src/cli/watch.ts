import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { hasCode } from '../model/errors.js';
import { addClientOptions, type ClientOptions } from './client.js';
import { addFilterOptions } from './resource-filter.js';
import { statusOf, SUMMARY, type ResourceSummary } from './resource-view.js';
import { subscribe } from './subscribe.js';
import { CHANGE_STYLES, printStderr, print, printJson } from './terminal.js';

const RETRY_MS = 1000;

const CHANGES = `subscription ($filter: ResourceFilter, $after: Revision) {
  changes(filter: $filter, after: $after) {
    revision reset changes { kind resourceId type displayName gone resource { ${SUMMARY} properties } }
  }
}`;

interface Change {
  readonly kind: keyof typeof CHANGE_STYLES;
  readonly type: string;
  readonly displayName: string;
  readonly resource: ResourceSummary | null;
}

interface Batch {
  readonly revision: string | null;
  readonly reset: boolean;
  readonly changes: readonly Change[];
}

export function addWatchCommand(program: Command): void {
  const command = program
    .command('watch')
    .description('Print changes as they happen; with --json, one object a line')
    .option('--initial', 'Start with all that is there now');
  const [readFilter, connect] = [addFilterOptions(command), addClientOptions(command)];
  command.action(async ({ json, initial }: ClientOptions & { initial?: true }) => {
    const client = await connect();
    const filter = await readFilter(client);
    const { revision: now } = await client.request<{ revision: string }>('{ revision }');
    let after = initial ? null : now;
    let isConnected = false;

    for (;;) {
      try {
        // A new client, since a restarted server may have another port. The query reports why access is denied.
        const current = await connect();
        await current.request('{ revision }');
        for await (const { changes: batch } of subscribe<{ changes: Batch }>(current, CHANGES, {
          filter,
          after,
        })) {
          if (!isConnected) printStderr(`Watching ${current.url.origin}`);
          if (batch.reset && after !== null)
            printStderr('Some changes were missed. This is all that is there now.');
          isConnected = true;
          after = batch.revision;
          for (const change of batch.changes) {
            if (json) printJson({ revision: batch.revision, ...change }, 0);
            else printChange(change);
          }
        }
      } catch (error) {
        if (!hasCode(error, 'ENGINE_UNREACHABLE')) throw error;
      }
      if (isConnected) printStderr('The connection was lost. Trying again.');
      isConnected = false;
      await sleep(RETRY_MS);
    }
  });
}

function printChange({ kind, type, displayName, resource }: Change): void {
  const status = resource && statusOf(resource);
  print(
    { text: `${new Date().toTimeString().slice(0, 8)}  `, style: 'dim' },
    { text: kind.toLowerCase().padEnd(9), style: CHANGE_STYLES[kind] },
    type.toLowerCase().replaceAll('_', '-').padEnd(20),
    displayName,
    ...(status?.text ? ['  ', status] : []),
  );
}
