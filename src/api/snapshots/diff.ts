import { isInParts } from '../../agents/mounted-parts.js';
import { badInput } from '../../model/errors.js';
import type { FileChange } from '../../snapshots/diff/diff.js';
import type { Diff } from '../../snapshots/diff/diffs.js';
import { throwExplained } from '../../snapshots/queries.js';
import { builder } from '../builder.js';
import { refuseReadRole } from '../context.js';
import { callsEngine } from '../engine-fields.js';
import { ChangeKind } from '../enums.js';
import { connectionOf, cursorAt, pageArgs, parsePageArgs } from '../pagination.js';
import { SnapshotRef } from '../refs.js';

const FileChangeRef = builder.objectRef<FileChange & { readonly diff: Diff }>('FileChange').implement({
  description: 'A path whose content, type, owner, mode or extended attributes differ from a snapshot.',
  fields: (t) => ({
    boundaryId: t.exposeID('boundaryId', { description: 'The domain that it is in.' }),
    kind: t.expose('kind', { type: ChangeKind, description: 'What has happened to it since.' }),
    path: t.exposeString('path', {
      description:
        'Absolute in a container; relative to the root of a volume or directory. A byte that is not UTF-8 is written as `\\xfe`, and a backslash that would read like that as `\\x5c`.',
    }),
    isDirectory: t.exposeBoolean('isDirectory', { description: 'It is, or was, a directory.' }),
    patch: t.string({
      nullable: true,
      description:
        'A unified diff. Null for a directory, or a file that is binary or over 256 KB. It shows content, so the read role may not have it.',
      resolve(change, _, context) {
        refuseReadRole(context, 'patch');
        return change.diff.readPatch(change).catch(throwExplained);
      },
    }),
  }),
});
const FileChangeConnection = connectionOf(FileChangeRef);

const keyOf = ({ boundaryId, path }: FileChange): string => `${boundaryId} ${path}`;

builder.objectField(SnapshotRef, 'diff', (t) =>
  t.field({
    type: FileChangeConnection,
    nullable: true,
    description:
      'What differs now, which is what a restore would undo; or what differs in the snapshot `to`. Null, with an error, where it cannot be read.',
    args: {
      to: t.arg.id({ description: 'Another snapshot, to compare with in place of the present state.' }),
      boundaryId: t.arg.id({ description: 'Only this domain.' }),
      include: t.arg.stringList({
        description: 'Only what matches one of these patterns, as in .gitignore.',
      }),
      exclude: t.arg.stringList({ description: 'Nothing that matches these patterns, as in .gitignore.' }),
      ...pageArgs(t.arg),
    },
    extensions: callsEngine(),
    async resolve(snapshot, args, { sandboxes, limits, scope }) {
      const { size, afterKey } = parsePageArgs(args, 'name', limits);
      const diff = await sandboxes.queries.diff(snapshot, args, afterKey === undefined);
      const parts = scope?.mountedPartsOf(snapshot);
      const all = parts
        ? diff.changes.filter(({ boundaryId, path }) => isInParts(parts, boundaryId, path))
        : diff.changes;
      const start = afterKey === undefined ? 0 : all.findIndex((change) => keyOf(change) === afterKey) + 1;
      if (afterKey !== undefined && start === 0)
        throw badInput('after', 'The diff has changed since that cursor. Start from its first page.');
      return {
        nodes: all.slice(start, start + size).map((change) => ({ ...change, diff })),
        cursorOf: (change: FileChange) => cursorAt('name', keyOf(change)),
        hasNextPage: start + size < all.length,
        hasPreviousPage: start > 0,
        totalCount: () => all.length,
      };
    },
  }),
);
