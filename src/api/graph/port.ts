import { Protocol } from '../enums.js';
import { PortRef } from '../refs.js';
import { containerField, fact, implementResource } from './resource-fields.js';

implementResource(
  PortRef,
  'container-port',
  (t) => ({
    containerPort: t.int(fact('containerPort', 'The port in the container.')),
    hostPort: t.int({
      nullable: true,
      ...fact('hostPort', 'The port on the host. Null while the engine has yet to choose one.'),
    }),
    hostIp: t.string({
      nullable: true,
      ...fact('hostIp', "The host's address. `0.0.0.0` stands for all of them."),
    }),
    protocol: t.field({ type: Protocol, ...fact('protocol', 'Its transport protocol.') }),
  }),
  [containerField],
);
