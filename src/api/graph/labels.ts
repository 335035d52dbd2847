// The fields that show labels. A credential is not stored, so revealing one asks the engine.
import type { ArgBuilder, FieldMap } from '@pothos/core';
import type { Engine } from '../../engines/engine.js';
import { PortolanError } from '../../model/errors.js';
import type { StoredLabels } from '../../model/facts.js';
import { displayNameOf } from '../../model/presentation.js';
import { labelsOf, type Resource } from '../../model/resource.js';
import type { SchemaTypes } from '../builder.js';
import { requireAdmin, type Context } from '../context.js';
import { callsEngine } from '../engine-fields.js';
import { KeyValueRef, sortedByKey } from './resource-fields.js';

export const revealArg = (arg: ArgBuilder<SchemaTypes>) => ({
  reveal: arg.boolean({
    defaultValue: false,
    description: 'Asks the engine for withheld values. Needs the admin role.',
  }),
});
export const CALLS_ENGINE_TO_REVEAL = callsEngine((args) => args.reveal === true);

async function readFromEngine(engine: Engine, { type, facts }: Resource): Promise<StoredLabels | undefined> {
  if (type === 'container-instance')
    return (await engine.inspectContainer(facts.containerId ?? ''))?.facts.labels;
  if (type === 'container-image')
    return (await engine.listImages()).find(({ imageId }) => imageId === facts.imageId)?.labels;
  if (type === 'container-volume')
    return (await engine.listVolumes()).find(({ volumeName }) => volumeName === facts.volumeName)?.labels;
  if (type !== 'container-network') return undefined;
  return (await engine.listNetworks()).find((each) => each.facts.networkName === facts.networkName)?.facts
    .labels;
}

export async function revealLabels(resource: Resource, context: Context): Promise<StoredLabels> {
  requireAdmin(context, 'Revealing label values');
  const stored = labelsOf(resource) ?? {};
  if (!Object.values(stored).includes(null)) return stored;
  const labels = await readFromEngine(context.watchers.connectionTo(resource.runtimeId).engine, resource);
  if (labels) return labels;
  throw new PortolanError('NOT_FOUND', `Its engine no longer has ${displayNameOf(resource)}.`);
}

export const labelsField = (t: PothosSchemaTypes.ObjectFieldBuilder<SchemaTypes, Resource>): FieldMap => ({
  labels: t.field({
    type: [KeyValueRef],
    description:
      'Its labels, sorted by key. A value that is a credential, by its key or its form, is withheld.',
    args: revealArg(t.arg),
    extensions: CALLS_ENGINE_TO_REVEAL,
    resolve: (resource, { reveal }, context) =>
      reveal
        ? revealLabels(resource, context).then((labels) => sortedByKey(Object.entries(labels)))
        : sortedByKey(Object.entries(labelsOf(resource) ?? {})),
  }),
});
