import type { Role } from '../model/vocabulary.js';
import { builder } from './builder.js';
import { defineEnum } from './enums.js';

export const RoleEnum = defineEnum<Role>('Role', 'What a token allows.', {
  read: 'Queries and subscriptions.',
  admin: 'Also mutations, and revealing secrets.',
  sandbox: 'Commands, logs, diffs, checkpoints, rollbacks and forks, in one sandbox and its forks.',
});

builder.queryField('role', (t) =>
  t.field({
    type: RoleEnum,
    description: "The caller's, so that a client can leave out what it may not do.",
    resolve: (_, __, { role }) => role,
  }),
);
