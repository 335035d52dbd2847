// `portolan db servers` and `portolan db forget`.
import { PortolanError } from '../model/errors.js';
import { withoutCredentials } from '../model/secrets.js';
import { findServerId } from '../server/data-directory.js';
import { Catalog } from '../snapshots/catalog.js';
import { isStoredByEngine, isUnfinished, type AnyRecord, type Operation } from '../snapshots/records.js';
import type { PostgresqlAddress } from '../store/open.js';
import { deleteRecordsOf, listServers, type StoredServer } from '../store/stored-servers.js';
import { askToConfirm } from './restore-options.js';
import { print, printJson, printTable } from './terminal.js';
import { formatTime } from './times.js';

export async function printServers(address: PostgresqlAddress, json: boolean): Promise<void> {
  const servers = (await listServers(address))
    .filter(({ isRunning, records }) => isRunning || records.length > 0)
    .map((server) => {
      const { id, name, host, isRunning, lastLeaseEndsAt } = server;
      const { snapshots, sandboxes } = contentsOf(server);
      const stoppedAt = isRunning ? null : lastLeaseEndsAt;
      return {
        id,
        name,
        host,
        isRunning,
        stoppedAt,
        snapshots: snapshots.length,
        openSandboxes: sandboxes.length,
      };
    });
  if (json) return printJson(servers);
  printTable(
    ['ID', 'NAME', 'STATE', 'SNAPSHOTS', 'OPEN SANDBOXES'],
    servers.map(({ id, name, isRunning, stoppedAt, snapshots, openSandboxes }) => [
      id,
      name,
      isRunning ? 'running' : `stopped${stoppedAt ? ` since ${formatTime(stoppedAt)}` : ''}`,
      String(snapshots),
      String(openSandboxes),
    ]),
  );
}

export async function forgetServer(
  address: PostgresqlAddress,
  ref: string,
  { dataDir, dryRun, yes }: { readonly dataDir: string; readonly dryRun?: true; readonly yes?: true },
): Promise<void> {
  const server = chooseServer(await listServers(address), ref.trim());
  const name = server.name ?? server.id;
  if (server.isRunning)
    throw new PortolanError(
      'CONFLICT',
      `The server ${name} is running, or was a few seconds ago. Close its sandboxes and delete its snapshots there.`,
    );
  if (server.records.length === 0) return print(`The server ${name} has left nothing to clear.`);
  if (server.id === (await findServerId(dataDir)))
    throw new PortolanError(
      'CONFLICT',
      `The server ${name} is not lost: its data directory is ${dataDir}. Start it, then close its sandboxes and delete its snapshots.`,
    );

  for (const line of describeClearing(server)) print(line);
  if (dryRun || !(yes || (await askToConfirm('Clear', 'cleared')))) return;
  await deleteRecordsOf(address, server);
  print('Cleared.');
}

/** A replacement often has the lost server's name, so the stopped servers that left something come first. */
function chooseServer(servers: readonly StoredServer[], ref: string): StoredServer {
  const named = servers.filter(({ id, name, host }) =>
    [id, name, host].some((each) => each?.toLowerCase() === ref.toLowerCase()),
  );
  const stopped = named.filter(({ isRunning, records }) => !isRunning && records.length > 0);
  const quoted = JSON.stringify(ref.includes('://') ? withoutCredentials(ref) : ref);
  if (stopped.length > 1)
    throw new PortolanError(
      'AMBIGUOUS',
      `${quoted} could mean ${stopped.length} servers. Give the id of one.`,
      {
        candidates: stopped.map(({ id, name }) => ({ id, displayName: name })),
      },
    );
  const server = stopped[0] ?? named.find(({ isRunning }) => isRunning) ?? named[0];
  if (server) return server;
  throw new PortolanError('NOT_FOUND', `There is no server ${quoted}. \`portolan db servers\` lists them.`);
}

function contentsOf({ records }: StoredServer) {
  const catalog = new Catalog(() => [new Map(records.map((each) => [each.id, each as AnyRecord]))]);
  return {
    snapshots: catalog.readySnapshots(),
    sandboxes: catalog.all('sandbox').filter(({ state }) => state === 'open'),
    operations: catalog.all('operation').filter(isUnfinished),
    titlesOf: (snapshotId: string | null): string =>
      catalog
        .get('snapshot', snapshotId)
        ?.domains.flatMap(({ kind, title }) => (kind === 'none' ? [] : title))
        .join(', ') ?? '',
  };
}

function describeClearing(server: StoredServer): string[] {
  const { snapshots, sandboxes, operations, titlesOf } = contentsOf(server);
  const line = (kind: string, id: string, label: string | null, titles: string): string =>
    `  ${kind} ${id}${label ? ` ${JSON.stringify(label)}` : ''}${titles && `: ${titles}`}`;
  const kindOf = ({ journal }: Operation): string => `interrupted ${journal ? 'restore' : 'operation'}`;
  const notes = [
    operations.length > 0 &&
      'Nothing will finish or revert what was interrupted. Check those containers and files: they may be paused, stopped or partly restored.',
    sandboxes.some(({ fork }) => fork) &&
      "The forks' containers, volumes and networks stay in their engines.",
    snapshots.some(({ domains }) => domains.some(isStoredByEngine)) &&
      'What the engines themselves store of these snapshots stays there.',
  ];
  return [
    `Of the server ${server.name ?? server.id}, this clears:`,
    ...sandboxes.map(({ id, label, baseId, fork }) =>
      line(fork ? 'open fork' : 'open sandbox', id, label, titlesOf(baseId)),
    ),
    ...snapshots.map(({ id, label }) => line('snapshot', id, label, titlesOf(id))),
    ...operations.map((each) =>
      line(kindOf(each), each.id, null, titlesOf(each.journal?.snapshotId ?? each.snapshotId)),
    ),
    '  its closed sandboxes, finished operations and sandbox tokens',
    'They can never be restored afterwards, even if its data directory is found. No container or file is changed.',
    ...notes.filter((note) => note !== false),
  ];
}
