import type { Subnet } from '../../model/facts.js';
import { builder } from '../builder.js';
import { Scope } from '../enums.js';
import { pageArgs, pageOf } from '../pagination.js';
import { ContainerConnection, NetworkConnection, NetworkRef } from '../refs.js';
import { labelsField } from './labels.js';
import { fact, implementResource, runtimeFields, pageOfDependents } from './resource-fields.js';

const SubnetRef = builder.objectRef<Subnet>('Subnet').implement({
  description: 'One range of addresses of a network.',
  fields: (t) => ({
    cidr: t.exposeString('cidr', { description: 'The range, such as `172.18.0.0/16`.' }),
    gateway: t.exposeString('gateway', {
      nullable: true,
      description: 'Its gateway, where its engine names one.',
    }),
  }),
});

implementResource(
  NetworkRef,
  'container-network',
  (t) => ({
    networkName: t.string(fact('networkName', 'Its name on its engine.')),
    driver: t.string(fact('driver', 'Its driver, such as `bridge`.')),
    subnet: t.string({
      nullable: true,
      description: 'The first of `subnets`.',
      resolve: ({ facts }) => facts.subnets[0]?.cidr,
    }),
    gateway: t.string({
      nullable: true,
      description: 'The gateway of the first of `subnets`.',
      resolve: ({ facts }) => facts.subnets[0]?.gateway,
    }),
    subnets: t.field({ type: [SubnetRef], ...fact('subnets', 'Its ranges of addresses. It may have none.') }),
    scope: t.field({ type: Scope, ...fact('scope', 'How far it reaches.') }),
    containers: t.field({
      type: ContainerConnection,
      description: 'The containers on it, in every state.',
      args: pageArgs(t.arg),
      resolve: pageOfDependents('container-instance'),
    }),
  }),
  [runtimeFields, labelsField],
);

builder.queryField('networks', (t) =>
  t.field({
    type: NetworkConnection,
    description: 'The networks of all runtimes.',
    args: pageArgs(t.arg),
    resolve: (_, args, { graph, limits }) => pageOf(graph.ofType('container-network'), args, limits),
  }),
);
