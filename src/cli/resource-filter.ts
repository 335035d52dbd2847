import type { Command } from 'commander';
import { chooseType, collect, refOf, toEnum } from './arguments.js';
import type { Client } from './client.js';

interface FilterOptions {
  readonly type?: readonly string[];
  readonly label?: readonly string[];
  readonly project?: string;
  readonly search?: string;
  readonly within?: string;
}

export async function lookUpId(client: Client, ref: string): Promise<string> {
  const query = 'query ($ref: String!) { lookup(ref: $ref) { id } }';
  return (await client.request<{ lookup: { id: string } }>(query, { ref: refOf(ref) })).lookup.id;
}

/** Adds the flags of a `ResourceFilter` to a command, and returns a function that reads them. */
export function addFilterOptions(command: Command): (client: Client) => Promise<{ types?: string[] }> {
  command
    .option('--type <TYPE>', 'Only resources of this type (repeatable)', collect)
    .option('--project <NAME>', 'Only what is linked to this project, or lies in something that is')
    .option('--label <KEY[=VALUE]>', 'Only what has this label (repeatable)', collect)
    .option('--within <REF>', 'Only this resource and what it contains')
    .option('--search <TEXT>', 'Only what has this in its name');
  return async (client) => {
    const { type, label, project, search, within } = command.opts<FilterOptions>();
    const types = type?.flatMap((each) => each.split(',')).map((each) => toEnum(chooseType(each, '--type')));
    return { types, labels: label, project, search, within: within && (await lookUpId(client, within)) };
  };
}
