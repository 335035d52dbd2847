import { requireContained } from '../../agents/scope.js';
import { checkTtl, createToken } from '../../agents/tokens.js';
import { required } from '../../graph/refs.js';
import { PortolanError } from '../../model/errors.js';
import { parseId } from '../../model/ids.js';
import { checkStoredLocally } from '../../snapshots/operations/lease-handover.js';
import { containersOfSandbox } from '../../snapshots/sandbox-containers.js';
import { builder } from '../builder.js';
import { SandboxRef } from '../refs.js';

const TokenRef = builder.objectRef<{ token: string; expiresAt: string }>('SandboxToken').implement({
  description: 'A token that can change only what can be undone.',
  fields: (t) => ({
    token: t.exposeString('token', { description: 'Shown this once.' }),
    expiresAt: t.expose('expiresAt', { type: 'DateTime', description: 'When it ends at the latest.' }),
  }),
});

builder.mutationField('sandboxTokenCreate', (t) =>
  t.field({
    type: TokenRef,
    description:
      'A token for this sandbox and its forks alone. It ends when the sandbox closes. It is FORBIDDEN, with the ' +
      '`reasons`, for a sandbox from which the host could be changed.',
    args: {
      id: t.arg.id({ required: true, description: "The sandbox's id." }),
      ttlSeconds: t.arg.int({ description: 'By default a day, and at most 30 days.' }),
    },
    async resolve(_, args, { sandboxes: { context }, graph, catalog }) {
      const [id, ttlSeconds] = [parseId(args.id, 'id'), checkTtl(args.ttlSeconds)];
      const sandbox = required(catalog.get('sandbox', id), 'sandbox', id);
      checkStoredLocally(context, id);
      if (sandbox.state !== 'open') throw new PortolanError('CONFLICT', 'The sandbox is closed.');
      const containerIds = containersOfSandbox(graph, catalog, sandbox).map((each) => each.id);
      await requireContained(context, [sandbox]);
      return createToken(context.records, id, containerIds, ttlSeconds);
    },
  }),
);

builder.queryField('ownSandbox', (t) =>
  t.field({
    type: SandboxRef,
    nullable: true,
    description: "The sandbox of the caller's token. Null for the other roles.",
    resolve: (_, __, { scope, catalog }) => catalog.get('sandbox', scope?.token.sandboxId ?? null),
  }),
);
