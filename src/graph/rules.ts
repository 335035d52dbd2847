// Validates a write's changes against the rules in the type table.
import { PortolanError } from '../model/errors.js';
import { ownLinks, type Link } from '../model/link.js';
import type { RowChange } from '../model/log.js';
import { locationOf } from '../model/presentation.js';
import { TYPE_TABLE, type Cardinality } from '../model/resource-types.js';
import type { Resource } from '../model/resource.js';
import type { GraphReader } from './graph.js';
import { ancestorsOf, dependentsBy, linkedResourcesOf } from './traversal.js';

/** `graph` must already include the changes. */
export function checkRules(graph: GraphReader, changes: readonly RowChange[]): void {
  const recount = new Set<Resource>();
  for (const { before, after } of changes) {
    if (after) checkResource(graph, after);
    if (after && !before) recount.add(after);
    for (const row of [before, after]) {
      for (const parent of row ? linkedResourcesOf(graph, row, 'contains') : []) {
        const rule = TYPE_TABLE[parent.type].children.find(({ type }) => type === row?.type);
        // Count only where the rule has a bound: a runtime has thousands of children.
        if (rule && (rule.min > 0 || rule.max !== null)) recount.add(parent);
      }
    }
  }
  for (const parent of recount) {
    checkCounts(parent, 'children', dependentsBy(graph, parent.id, 'contains'));
  }
}

function checkResource(graph: GraphReader, resource: Resource): void {
  if (resource.name?.trim() === '') throwConflict('A name cannot be blank.');
  if (locationOf(resource)?.trim() === '') throwConflict('A location cannot be blank.');
  const links = ownLinks(resource);
  if (new Set(links.map((link) => link.id)).size < links.length)
    throwConflict('The same link cannot be made twice.');
  for (const link of links) checkLink(graph, link);

  const parents = linkedResourcesOf(graph, resource, 'contains');
  checkCounts(resource, 'parents', parents);
  if (TYPE_TABLE[resource.type].singleParent && parents.length > 1) {
    throwConflict(`A ${resource.type} can have only one parent.`);
  }
  if (ancestorsOf(graph, resource).includes(resource))
    throwConflict(`A ${resource.type} cannot contain itself.`);
}

function checkLink(graph: GraphReader, { kind, fromId, toId, coherence }: Link): void {
  const [from, to] = [graph.get(fromId), graph.get(toId)];
  if (!from || !to) throwConflict(`A link leads to ${from ? toId : fromId}, which does not exist.`);
  const { children, references, members } = TYPE_TABLE[from.type];
  const allowed = { contains: children.map((child) => child.type), references, equivalence: members }[kind];
  if (!allowed.includes(to.type)) {
    throwConflict(`A ${from.type} cannot have a ${kind.toUpperCase()} link to a ${to.type}.`);
  }
  if ((kind === 'equivalence') !== (coherence !== null)) {
    throwConflict('EQUIVALENCE links have a coherence, and no others do.');
  }
}

function checkCounts(resource: Resource, side: 'parents' | 'children', relatives: readonly Resource[]): void {
  for (const rule of TYPE_TABLE[resource.type][side]) {
    const count = relatives.filter((relative) => relative.type === rule.type).length;
    if (count < rule.min || count > (rule.max ?? Infinity)) {
      throwConflict(`A ${resource.type} has ${rangeOf(rule)} ${rule.type} among its ${side}, not ${count}.`);
    }
  }
}

export function rangeOf({ min, max }: Cardinality): string {
  return min === max ? String(min) : `${min}..${max ?? '*'}`;
}

function throwConflict(message: string): never {
  throw new PortolanError('CONFLICT', message);
}
