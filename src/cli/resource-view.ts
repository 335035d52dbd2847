// Human-readable output for resources.
import { print, printJson, printTable, type Cell, type Style } from './terminal.js';

export interface ResourceSummary {
  readonly id: string;
  readonly typeName: string;
  readonly name: string | null;
  readonly displayName: string;
  readonly presence: string;
  readonly origin: string;
  readonly linkedProjects: readonly string[];
  readonly state?: string;
  readonly connection?: string;
}

export interface ResourceDetails extends ResourceSummary {
  readonly description: string | null;
  readonly location: string | null;
  readonly contentHash: string | null;
  readonly sandboxStrategy: string;
  readonly capabilities: Readonly<Record<string, boolean>>;
  readonly properties: Readonly<Record<string, unknown>>;
  readonly problem?: string | null;
  readonly parents: readonly ResourceSummary[];
  readonly equivalents: {
    readonly nodes: readonly { readonly coherence: string; readonly resource: ResourceSummary }[];
  };
}

export const SUMMARY = `id type typeName name displayName presence origin linkedProjects
  ... on ContainerInstance { state } ... on ContainerRuntime { connection }`;

export const DETAILS = `${SUMMARY} description location contentHash sandboxStrategy sandboxStrategyOverride
  capabilities { readable writable sandboxable checkpointable } properties createdAt updatedAt
  ... on ContainerRuntime { problem }
  parents { ${SUMMARY} } equivalents { totalCount nodes { coherence resource { ${SUMMARY} } } }`;

export function statusOf({ presence, state, connection }: ResourceSummary): { text: string; style: Style } {
  const text = (connection ?? (presence === 'PRESENT' ? state : presence) ?? '').toLowerCase();
  if (/^(running|live)$/.test(text)) return { text, style: 'green' };
  return { text, style: /^(stale|missing|unreachable|dead)$/.test(text) ? 'red' : 'dim' };
}

export function titleOf({ typeName, displayName, name }: ResourceSummary): string {
  return `${typeName} ${displayName}${name ? ` (${name})` : ''}`;
}

export function printResources(resources: readonly ResourceSummary[]): void {
  printTable(
    ['ID', 'TYPE', 'KNOWN AS', 'NAME', 'STATUS', 'PROJECTS'],
    resources.map((each) => [
      each.id,
      each.typeName,
      each.displayName,
      each.name,
      statusOf(each),
      each.linkedProjects.join(', '),
    ]),
  );
}

/** Prints a mutation's result. */
export function printOutcome(verb: string, resource: ResourceDetails, json: boolean | undefined): void {
  if (json) return printJson(resource);
  print(`${verb} ${titleOf(resource)} `, { text: resource.id, style: 'dim' });
  if (resource.problem) print(resource.problem);
  else if (resource.presence === 'MISSING')
    print('It is not there now, and will be attached when it appears.');
}

export function printDetails(resource: ResourceDetails): void {
  const stringify = (value: unknown): string | null =>
    typeof value === 'string' || value === null ? value : JSON.stringify(value);
  const rows: [string, Cell][] = [
    ['name', resource.name],
    ['description', resource.description],
    ['origin', resource.origin.toLowerCase()],
    ['presence', resource.presence.toLowerCase()],
    ['problem', resource.problem],
    ['projects', resource.linkedProjects.join(', ')],
    ['hash', resource.contentHash],
    ['strategy', resource.sandboxStrategy.toLowerCase()],
    [
      'capabilities',
      Object.keys(resource.capabilities)
        .filter((name) => resource.capabilities[name])
        .join(', '),
    ],
    // Every CRI runtime has the type cri-o. The runtime, which is shown too, has the real name.
    ...Object.entries(resource.properties)
      .filter(([name, value]) => name !== 'engine_type' || value !== 'cri-o')
      .map(([name, value]): [string, Cell] => [`.${name}`, stringify(value)]),
    ...resource.parents.map((parent): [string, Cell] => ['parent', `${parent.id} ${titleOf(parent)}`]),
    ...resource.equivalents.nodes.map(({ resource: other, coherence }): [string, Cell] => [
      'equivalent',
      `${other.id} ${titleOf(other)}, ${coherence.toLowerCase()}`,
    ]),
  ];
  printTable(
    [resource.typeName, `${resource.displayName}  ${resource.id}`],
    rows.filter(([, value]) => value),
  );
}
