import type { ServerInfo } from '../store/cluster-store.js';
import { builder } from './builder.js';
import { RuntimeRef } from './refs.js';

const ServerRef = builder.objectRef<ServerInfo>('Server').implement({
  description: 'One of the Portolan servers on this database.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'Its host and its port, as errors name it.' }),
    host: t.exposeString('host', { description: 'The machine that it runs on.' }),
  }),
});

builder.objectField(RuntimeRef, 'holder', (t) =>
  t.field({
    type: ServerRef,
    nullable: true,
    description:
      'The server that watches it now, and so the one to ask for `reveal` and snapshots. A subscription is not told of a change in this alone.',
    resolve: ({ id }, _, { cluster }) =>
      cluster.holds({ runtimeId: id }) ? cluster.self : cluster.otherHolderOf({ runtimeId: id }),
  }),
);

builder.queryFields((t) => ({
  servers: t.field({
    type: [ServerRef],
    description: 'The servers that run, the one that answers first.',
    resolve: (_, __, { cluster }) => cluster.servers,
  }),
  databaseProblem: t.string({
    nullable: true,
    description:
      'Set while this server cannot use its database. The whole graph then stands still at `revision`.',
    resolve: (_, __, { changelog }) => changelog.probeDatabase(),
  }),
}));
