import type { ArgBuilder } from '@pothos/core';
import { checkCommandOrPath } from '../../derive/versions.js';
import { checkMaxAge } from '../../executables/finder.js';
import { readPathPage, which } from '../../executables/lookups.js';
import { findCopies } from '../../executables/placements.js';
import { executablesIn, type ExecLocation } from '../../executables/rows.js';
import type { Graph } from '../../graph/graph.js';
import { containerOf, hostOf } from '../../graph/inherited-state.js';
import type { Executable, ExecEnv } from '../../model/resource.js';
import type * as Word from '../../model/vocabulary.js';
import { requireKnownHost } from '../../registry/hosts.js';
import { builder, type SchemaTypes } from '../builder.js';
import { requirePresent, type Context } from '../context.js';
import { callsEngine } from '../engine-fields.js';
import { defineEnum } from '../enums.js';
import { placeFields } from '../files/entries.js';
import {
  connectionOf,
  cursorAt,
  pageArgs,
  pageOf,
  parsePageArgs,
  type Page,
  type PageArgs,
} from '../pagination.js';
import { ExecEnvRef } from '../refs.js';
import { fact, implementResource } from '../graph/resource-fields.js';

export const ExecutableRef = builder.objectRef<Executable>('Executable');
const ExecutableConnection = connectionOf(ExecutableRef);

const VersionSource = defineEnum<Word.VersionSource>('VersionSource', 'Where a version came from.', {
  probe: 'It was run with its version flag.',
  package: 'From the dpkg, apk or rpm package that owns the file.',
  metadata: 'From metadata in or beside the file.',
  declared: 'A user said so.',
});

export const maxAgeArg = (arg: ArgBuilder<SchemaTypes>) => ({
  maxAgeSeconds: arg.int({ description: 'An answer that is older is checked again. By default 60.' }),
});

function runtimeLocationOf(graph: Graph, execEnv: ExecEnv): ExecLocation {
  return { host: hostOf(graph, execEnv) ?? '', container: requirePresent(containerOf(graph, execEnv)) };
}

async function readExecutablePage(
  where: ExecLocation,
  args: PageArgs & { maxAgeSeconds?: number | null },
  { finder, graph, limits }: Context,
): Promise<Page<Executable>> {
  const maxAge = checkMaxAge(args.maxAgeSeconds);
  if (where.container && finder.isDeclared(where.container))
    return pageOf(executablesIn(graph, where), args, limits);
  const { size, afterKey = '' } = parsePageArgs(args, 'name', limits);
  const { items, hasMore, total } = await readPathPage(finder, where, {
    after: afterKey,
    size,
    maxAgeSeconds: maxAge,
  });
  const cursors = new Map(items.map(({ executable, cursor }) => [executable, cursor]));
  return {
    nodes: [...cursors.keys()],
    cursorOf: (executable) => cursorAt('name', cursors.get(executable) ?? ''),
    hasNextPage: hasMore,
    hasPreviousPage: afterKey !== '',
    totalCount: () => total,
  };
}

implementResource(
  ExecutableRef,
  'executable',
  (t) => ({
    command: t.string(fact('command', 'What one types: `node`.')),
    realPath: t.string({ nullable: true, ...fact('realPath', 'The path with symbolic links followed.') }),
    version: t.string({
      nullable: true,
      ...fact('version', "The upstream version, without a distribution's epoch or revision."),
    }),
    versionSource: t.field({
      type: VersionSource,
      nullable: true,
      ...fact('versionSource', 'Null where it has no version.'),
    }),
    interpreter: t.string({
      nullable: true,
      ...fact(
        'interpreter',
        'For a script, the command in its first line: `python3` for `#!/usr/bin/env python3`.',
      ),
    }),
    sizeBytes: t.field({
      type: 'ByteCount',
      nullable: true,
      ...fact('sizeBytes', 'The size of the file that would run.'),
    }),
    shadowed: t.boolean(fact('shadowed', 'True where an earlier PATH directory has the same command.')),
    elsewhere: t.field({
      type: [ExecutableRef],
      nullable: true,
      description:
        'Looks for this command in the running containers and on the hosts, and lists the copies with the same content.',
      args: maxAgeArg(t.arg),
      extensions: callsEngine(),
      resolve: (executable, args, { finder }) =>
        findCopies(finder, executable, checkMaxAge(args.maxAgeSeconds)),
    }),
  }),
  [placeFields],
);

builder.objectFields(ExecEnvRef, (t) => ({
  which: t.field({
    type: ExecutableRef,
    nullable: true,
    description: 'What typing this command would run. Looks for this one command only.',
    args: { command: t.arg.string({ required: true, description: 'Its bare name.' }), ...maxAgeArg(t.arg) },
    extensions: callsEngine(),
    async resolve(execEnv, args, { finder, graph }) {
      const [command, maxAge] = [
        checkCommandOrPath(args.command, 'command'),
        checkMaxAge(args.maxAgeSeconds),
      ];
      return (await which(finder, runtimeLocationOf(graph, execEnv), command, maxAge)).executable;
    },
  }),
  executables: t.field({
    type: ExecutableConnection,
    nullable: true,
    description:
      'The whole PATH, by command. Only the page asked for is hashed. Null, with an error, where it cannot be read.',
    args: { ...maxAgeArg(t.arg), ...pageArgs(t.arg) },
    extensions: callsEngine(),
    resolve: (execEnv, args, context) =>
      readExecutablePage(runtimeLocationOf(context.graph, execEnv), args, context),
  }),
}));

builder.queryFields((t) => ({
  hostExecutables: t.field({
    type: ExecutableConnection,
    nullable: true,
    description: "A host's PATH, by command. It can be read where a server runs on it.",
    args: {
      host: t.arg.string({ description: "By default the server's." }),
      ...maxAgeArg(t.arg),
      ...pageArgs(t.arg),
    },
    extensions: callsEngine(),
    resolve(_, args, context) {
      const host = requireKnownHost(context, args.host ?? context.host.name);
      return readExecutablePage({ host, container: undefined }, args, context);
    },
  }),
  executables: t.field({
    type: ExecutableConnection,
    description: 'The executables found so far, as they were then. It starts no scan.',
    args: {
      command: t.arg.string({ description: 'Only those of this name.' }),
      contentHash: t.arg.string({ description: 'Only those with this SHA-256.' }),
      ...pageArgs(t.arg),
    },
    resolve(_, args, { graph, limits }) {
      const [command, hash] = [
        args.command?.trim(),
        args.contentHash
          ?.trim()
          .toLowerCase()
          .replace(/^sha256:/, ''),
      ];
      const found = graph
        .ofType('executable')
        .filter(
          ({ facts }) =>
            (command ?? facts.command) === facts.command && (hash ?? facts.contentHash) === facts.contentHash,
        );
      return pageOf(found, args, limits);
    },
  }),
}));
