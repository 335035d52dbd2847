import {
  searchPackages,
  type PackageMatch,
  type PackageProblem,
  type PackageSearch,
} from '../../executables/package-search.js';
import { containerMatcher, unreadRuntimesOf } from '../../graph/filters.js';
import type { Runtime } from '../../model/resource.js';
import { builder } from '../builder.js';
import { callsEngine } from '../engine-fields.js';
import { ContainerFilterInput } from '../graph/filters.js';
import { ContainerRef, RuntimeRef } from '../refs.js';

const MatchRef = builder.objectRef<PackageMatch>('InstalledPackage').implement({
  description: "A package that a container's package database lists.",
  fields: (t) => ({
    container: t.expose('container', { type: ContainerRef, description: 'Where it is installed.' }),
    ecosystem: t.exposeString('ecosystem', { description: '`deb`, `apk`, `rpm` or `conda`.' }),
    packageName: t.exposeString('packageName', { description: 'Its own name.' }),
    sourceName: t.exposeString('sourceName', {
      nullable: true,
      description: 'The project that it was built from: `openssl` for `libssl3`.',
    }),
    version: t.exposeString('version', { description: 'With any epoch and revision: `1:2.39.5-0+deb12u2`.' }),
    sourceVersion: t.exposeString('sourceVersion', {
      nullable: true,
      description:
        "Set where its source has another version. A search by the source's name compares this one.",
    }),
    architecture: t.exposeString('architecture', {
      nullable: true,
      description: 'As its package manager spells it.',
    }),
  }),
});

const ProblemRef = builder.objectRef<PackageProblem>('PackageProblem').implement({
  description: 'Why a container may have the package although no match says so.',
  fields: (t) => ({
    container: t.expose('container', { type: ContainerRef, description: 'The container.' }),
    reason: t.exposeString('reason', { description: 'What could not be read or compared.' }),
  }),
});

const SearchRef = builder
  .objectRef<PackageSearch & { unreadRuntimes: readonly Runtime[] }>('PackageSearch')
  .implement({
    description: 'The result of a search for a package.',
    fields: (t) => ({
      matches: t.expose('matches', {
        type: [MatchRef],
        description: 'One for each package in each container.',
      }),
      unknown: t.field({
        type: [ContainerRef],
        description:
          'Containers with no package database that could be read, or with one among several that could not. Never count these as clean.',
        resolve: ({ problems }) => problems.map(({ container }) => container),
      }),
      problems: t.expose('problems', {
        type: [ProblemRef],
        description: 'The reason for each of `unknown`.',
      }),
      searchedCount: t.exposeInt('searchedCount', { description: 'How many containers matched the filter.' }),
      installedCount: t.exposeInt('installedCount', {
        description: 'How many of them have the package in any version. If none has, the name may be wrong.',
      }),
      similarNames: t.exposeStringList('similarNames', {
        description:
          'Where none has it: a few installed names that contain this one, such as `python3` for `python`.',
      }),
      unreadRuntimes: t.expose('unreadRuntimes', {
        type: [RuntimeRef],
        description:
          'The engines that are not live. They may have containers that the graph lacks, and that were not searched.',
      }),
    }),
  });

builder.queryField('packages', (t) =>
  t.field({
    type: SearchRef,
    description:
      "Searches the package databases of running and stopped containers, by a package's name or its source's.",
    args: {
      name: t.arg.string({ required: true, description: 'The whole name, in any letter case.' }),
      version: t.arg.string({
        description:
          "A range, as in `whereCanRun`. A bound with an epoch, a revision or letters is compared by the package manager's rules.",
      }),
      filter: t.arg({ type: ContainerFilterInput, description: 'Which containers to search.' }),
    },
    extensions: callsEngine(),
    async resolve(_, args, { graph, finder }) {
      const matches = containerMatcher(graph, args.filter);
      const containers = graph.ofType('container-instance').filter((each) => !each.missing && matches(each));
      const unreadRuntimes = unreadRuntimesOf(graph, args.filter);
      return { ...(await searchPackages(finder, containers, args)), unreadRuntimes };
    },
  }),
);
