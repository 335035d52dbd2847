import type { Command } from 'commander';
import { badInput } from '../model/errors.js';
import { TYPE_TABLE } from '../model/resource-types.js';
import { RESOURCE_TYPES } from '../model/vocabulary.js';
import { collect, refOf } from './arguments.js';
import { addClientOptions, PAGE_INFO, type ClientOptions } from './client.js';
import { addListingOptions } from './past.js';
import { addAddCommand, strategyOf } from './resource-add.js';
import { addFilterOptions, lookUpId } from './resource-filter.js';
import { printTree, readTree } from './resource-tree.js';
import {
  DETAILS,
  printDetails,
  printOutcome,
  printResources,
  SUMMARY,
  titleOf,
  type ResourceDetails,
  type ResourceSummary,
} from './resource-view.js';
import { print, printJson, printTable } from './terminal.js';

const REF = 'An id, a registry name, or what its engine or host calls it';

interface UpdateOptions extends ClientOptions {
  readonly name?: string | false;
  readonly description?: string | false;
  readonly sandboxStrategy?: string | false;
  readonly project?: readonly string[];
  readonly unlinkProject?: readonly string[];
}

export function addResourceCommands(program: Command): void {
  const resource = program.command('resource').description('Register, name and look at resources');
  for (const add of [addAddCommand, addList, addShow, addTree, addUpdate, addRefresh, addRemove, addTypes])
    add(resource);
}

function addList(resource: Command): void {
  const command = resource
    .command('list')
    .alias('ls')
    .description('List resources')
    .option('--registered', 'Only what users have registered');
  const [readFilter, connect] = [addFilterOptions(command), addListingOptions(command)];
  command.action(async ({ json, registered }: ClientOptions & { registered?: true }) => {
    const client = await connect();
    const all = await client.listAll<ResourceSummary>(
      `query ($filter: ResourceFilter, $after: String) {
        page: resources(filter: $filter, after: $after) { nodes { ${SUMMARY} description properties } ${PAGE_INFO} }
      }`,
      { filter: await readFilter(client) },
    );
    (json ? printJson : printResources)(all.filter(({ origin }) => !registered || origin === 'REGISTERED'));
  });
}

function addShow(resource: Command): void {
  const command = resource.command('show').description('Show one resource').argument('<ref>', REF);
  const connect = addListingOptions(command);
  command.action(async (ref: string, { json }: ClientOptions) => {
    const query = `query ($ref: String!) { lookup(ref: $ref) { ${DETAILS} } }`;
    const { lookup } = await (
      await connect()
    ).request<{ lookup: ResourceDetails }>(query, { ref: refOf(ref) });
    (json ? printJson : printDetails)(lookup);
  });
}

function addTree(resource: Command): void {
  const command = resource
    .command('tree')
    .description('Draw what contains what')
    .argument('[ref]', `Where to start. ${REF}`);
  const [readFilter, connect] = [addFilterOptions(command), addListingOptions(command)];
  command.action(async (ref: string | undefined, { json }: ClientOptions) => {
    const client = await connect();
    const filter = {
      ...(await readFilter(client)),
      ...(ref !== undefined && { within: await lookUpId(client, ref) }),
    };
    (json ? printJson : printTree)(await readTree(client, filter));
  });
}

function addUpdate(resource: Command): void {
  const command = resource
    .command('update')
    .description('Change what you say about a resource, which also registers it')
    .argument('<ref>', REF)
    .option('--name <NAME>', 'Its registry name')
    .option('--no-name', 'Clear its name')
    .option('--description <TEXT>', 'Say what it is')
    .option('--no-description', 'Clear its description')
    .option('--sandbox-strategy <STRATEGY>', "Override its type's strategy")
    .option('--no-sandbox-strategy', 'Clear the override')
    .option('--project <NAME>', 'Link it to a project (repeatable)', collect)
    .option('--unlink-project <NAME>', 'Take it out of a project (repeatable)', collect);
  const connect = addClientOptions(command);
  command.action(async (ref: string, options: UpdateOptions) => {
    const orNull = (value: string | false | undefined): string | null | undefined =>
      value === false ? null : value;
    const { sandboxStrategy } = options;
    const changes = {
      name: orNull(options.name),
      description: orNull(options.description),
      sandboxStrategy:
        typeof sandboxStrategy === 'string' ? strategyOf(sandboxStrategy) : orNull(sandboxStrategy),
      linkProjects: options.project,
      unlinkProjects: options.unlinkProject,
    };
    if (Object.values(changes).every((value) => value === undefined))
      throw badInput('flags', 'Say what to change. See --help.');
    const { resourceUpdate } = await (
      await connect()
    ).request<{ resourceUpdate: { resource: ResourceDetails } }>(
      `mutation ($input: ResourceUpdateInput!) { resourceUpdate(input: $input) { resource { ${DETAILS} } } }`,
      { input: { ref: refOf(ref), ...changes } },
    );
    printOutcome('Updated', resourceUpdate.resource, options.json);
  });
}

function addRefresh(resource: Command): void {
  const command = resource
    .command('refresh')
    .description('Read a resource from its source again')
    .argument('<ref>', REF);
  const connect = addClientOptions(command);
  command.action(async (ref: string, { json }: ClientOptions) => {
    const { resourceRefresh } = await (
      await connect()
    ).request<{ resourceRefresh: { resource: ResourceDetails | null } }>(
      `mutation ($ref: String!) { resourceRefresh(ref: $ref) { resource { ${DETAILS} } } }`,
      { ref: refOf(ref) },
    );
    if (resourceRefresh.resource) printOutcome('Refreshed', resourceRefresh.resource, json);
    else print(json ? 'null' : 'It is gone.');
  });
}

function addRemove(resource: Command): void {
  const command = resource
    .command('remove')
    .alias('rm')
    .description('Forget a registration; nothing is deleted')
    .argument('<ref>', REF);
  const connect = addClientOptions(command);
  command.action(async (ref: string, { json }: ClientOptions) => {
    const { resourceRemove } = await (
      await connect()
    ).request<{ resourceRemove: { removedId: string; resource: ResourceSummary | null } }>(
      `mutation ($ref: String!) { resourceRemove(ref: $ref) { removedId resource { ${SUMMARY} } } }`,
      { ref: refOf(ref) },
    );
    if (json) return printJson(resourceRemove);
    const { removedId, resource: remaining } = resourceRemove;
    print(
      remaining
        ? `Forgot the registration. The ${titleOf(remaining)} stays, as discovered.`
        : `Removed ${removedId}`,
    );
  });
}

/** Needs no server. */
function addTypes(resource: Command): void {
  resource
    .command('types')
    .description('List the types of resource')
    .option('--json', 'Print JSON')
    .action(({ json }: ClientOptions) => {
      const types = RESOURCE_TYPES.map((name) => {
        const { description, classification, arguments: flags } = TYPE_TABLE[name];
        return {
          name,
          description,
          classification,
          userAddable: flags !== null,
          flags: flags?.map(({ flag }) => flag) ?? [],
        };
      });
      if (json) return printJson(types);
      printTable(
        ['TYPE', 'ADDABLE', 'WHAT IT IS'],
        types.map((each) => [each.name, each.userAddable ? 'yes' : '', each.description]),
      );
    });
}
