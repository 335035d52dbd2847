import type { Command } from 'commander';
import { badInput } from '../model/errors.js';
import { addClientOptions, type Client, type ClientOptions } from './client.js';
import {
  addInputOptions,
  printWarnings,
  runOperation,
  waitForOperation,
  type OperationView,
} from './operation.js';
import { createToken, printMcpConfiguration } from './sandbox-token.js';
import { printStderr } from './terminal.js';

interface OpenOptions extends ClientOptions {
  readonly allowUncovered?: true;
  readonly mcp?: true;
  readonly fork?: true;
}

const describe = ({ sandbox, snapshot }: OperationView): string =>
  `Opened the sandbox ${sandbox?.id} on the snapshot ${snapshot?.id}`;

export function addOpenCommand(sandbox: Command): void {
  const command = sandbox
    .command('open')
    .description('Take a snapshot and claim its storage')
    .option('--allow-uncovered', 'Open it although a rollback would not bring everything back')
    .option('--mcp', "Print an agent's MCP configuration, with a token for this sandbox")
    .option('--fork', 'With --mcp: start a fork of it, and make the token for that');
  const [readInput, connect] = [addInputOptions(command), addClientOptions(command)];
  command.action(async (_: string[], { json, allowUncovered, mcp, fork }: OpenOptions) => {
    if (fork && !mcp)
      throw badInput('--fork', '--fork needs --mcp. `portolan sandbox fork` forks an open sandbox.');
    const request = {
      parameters: '$input: SnapshotInput!, $allowUncovered: Boolean',
      call: 'sandboxOpen(input: $input, allowUncovered: $allowUncovered)',
      variables: { input: readInput(), allowUncovered },
    };
    const client = await connect();
    if (!mcp) return runOperation(client, request, json, describe);

    // Standard output has only the configuration.
    const opened = await waitForOperation(client, request);
    printWarnings(opened);
    printStderr(describe(opened));
    const sandboxId = opened.sandbox?.id ?? '';
    let forkId: string | undefined;
    try {
      forkId = fork && (await startFork(client, opened));
      printMcpConfiguration(client, await createToken(client, forkId ?? sandboxId));
    } catch (error) {
      if (forkId) await close(client, 'sandboxDiscard', forkId);
      await close(client, 'sandboxCommit', sandboxId);
      printStderr('Closed it again.');
      throw error;
    }
  });
}

async function close(client: Client, mutation: string, id: string): Promise<void> {
  await waitForOperation(client, { parameters: '$id: ID!', call: `${mutation}(id: $id)`, variables: { id } });
}

async function startFork(client: Client, { snapshot }: OperationView): Promise<string | undefined> {
  const forked = await waitForOperation(client, {
    parameters: '$id: ID!',
    call: 'snapshotFork(id: $id)',
    variables: { id: snapshot?.id },
  });
  printWarnings(forked);
  printStderr(`Started the fork ${forked.forks[0]?.id}`);
  return forked.forks[0]?.id;
}
