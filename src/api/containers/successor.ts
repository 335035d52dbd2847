import { findSuccessor } from '../../containers/successor.js';
import { parseId } from '../../model/ids.js';
import { builder } from '../builder.js';
import { ContainerRef } from '../refs.js';

builder.queryField('successor', (t) =>
  t.field({
    type: ContainerRef,
    nullable: true,
    description:
      "The container that has taken a removed one's place in its Compose project, or its name. Null where there is " +
      'none, where that one still exists, or where it has left the history.',
    args: { id: t.arg.id({ required: true, description: "The removed container's id." }) },
    resolve: (_, { id }, { changelog }) => findSuccessor(changelog, parseId(id, 'id')),
  }),
);
