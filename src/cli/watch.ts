import type { Command } from 'commander';
import { addClientOptions, type ClientOptions } from './client.js';
import { addFilterOptions } from './resource-filter.js';
import { statusOf, SUMMARY, type ResourceSummary } from './resource-view.js';
import { subscribeResuming } from './subscribe.js';
import { CHANGE_STYLES, printStderr, print, printJson } from './terminal.js';

const CHANGES = `subscription ($filter: ResourceFilter, $after: Revision) {
  changes(filter: $filter, after: $after) {
    revision reset databaseProblem changes { kind resourceId type displayName gone resource { ${SUMMARY} properties } }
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
  readonly databaseProblem: string | null;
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
    let problem: string | null = null;
    const batches = subscribeResuming<{ changes: Batch }>(
      client,
      CHANGES,
      { filter, after },
      ({ changes }) => ({ filter, after: changes.revision }),
      (url) => printStderr(`Watching ${url.origin}`),
    );
    for await (const { changes: batch } of batches) {
      if (batch.reset && after !== null)
        printStderr('Some changes were missed. This is all that is there now.');
      if (batch.databaseProblem !== problem) printStderr(batch.databaseProblem ?? 'The database is back.');
      [after, problem] = [batch.revision, batch.databaseProblem];
      for (const change of batch.changes) {
        if (json) printJson({ revision: batch.revision, ...change }, 0);
        else printChange(change);
      }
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
