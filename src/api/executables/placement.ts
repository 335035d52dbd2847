import type { ArgBuilder } from '@pothos/core';
import { checkRequirements } from '../../derive/versions.js';
import { checkMaxAge } from '../../executables/finder.js';
import { subscribeToPlacements } from '../../executables/tool-links.js';
import {
  whereCanRun,
  type Finding,
  type Placement,
  type PlacementFilter,
  type VisiblePathSpec,
  type Verdict,
} from '../../executables/placements.js';
import type { Requirement } from '../../model/facts.js';
import type { Tool } from '../../model/resource.js';
import type * as Word from '../../model/vocabulary.js';
import { builder, type SchemaTypes } from '../builder.js';
import { callsEngine, refuseEngineFields } from '../engine-fields.js';
import { defineEnum } from '../enums.js';
import { ExecutableRef, maxAgeArg } from './executable.js';
import { PathViewRef } from '../files/entries.js';
import { ContainerFilterInput } from '../graph/filters.js';
import { ContainerRef } from '../refs.js';
import { fact, implementResource } from '../graph/resource-fields.js';

const RANGE = 'A range: `>=18`, `18+`, `^20.1`, `3.11`, `>=3.10,<3.13`.';

export const ToolKind = defineEnum<Word.ToolKind>('ToolKind', 'What a tool is for.', {
  tool: 'Anything else.',
  lsp_server: 'A language server.',
});

const VerdictEnum = defineEnum<Verdict>('Verdict', 'How an environment stands with one requirement.', {
  satisfied: 'It has the command, in a version that fits.',
  wrong_version: 'It has the command in another version.',
  version_unknown: 'It has the command, and nothing tells its version.',
  not_found: "Its user's shell would not find the command, or the command would not start.",
  unreadable: 'It cannot be read now.',
});

export const RequirementInput = builder.inputType('RequirementInput', {
  description: 'A command that is needed.',
  fields: (t) => ({
    command: t.string({ required: true, description: 'Its bare name, or an absolute path.' }),
    version: t.string({ description: `${RANGE} Left out, any will do.` }),
  }),
});

const SeesInput = builder.inputRef<VisiblePathSpec>('SeesInput').implement({
  description: 'A host directory that has to be within reach.',
  fields: (t) => ({
    path: t.string({
      required: true,
      description: 'Absolute. One that does not exist is the error NOT_FOUND.',
    }),
    host: t.string({ description: "By default the server's." }),
    writable: t.boolean({ defaultValue: false, description: 'A read-only mount will not do.' }),
  }),
});

const PlacementFilterInput = builder.inputRef<PlacementFilter>('PlacementFilter').implement({
  description: 'Chooses the environments to look in.',
  fields: (t) => ({
    containers: t.field({
      type: ContainerFilterInput,
      description: 'Without `states`, the running ones. STALE containers are never satisfied.',
    }),
    includeHosts: t.boolean({ defaultValue: false, description: "Also look on the servers' hosts." }),
    includeUnsatisfied: t.boolean({
      defaultValue: false,
      description: 'Also list the environments that fall short, with the reasons.',
    }),
    sees: t.field({
      type: SeesInput,
      description: 'Only environments that have this host directory, or one above it, mounted.',
    }),
  }),
});

const RequirementRef = builder.objectRef<Requirement>('Requirement').implement({
  description: 'A command that is needed.',
  fields: (t) => ({
    command: t.exposeString('command', { description: 'Its bare name, or an absolute path.' }),
    version: t.exposeString('version', { nullable: true, description: RANGE }),
  }),
});

const FindingRef = builder.objectRef<Finding>('Finding').implement({
  description: 'One requirement in one environment.',
  fields: (t) => ({
    requirement: t.expose('requirement', { type: RequirementRef, description: 'What is needed.' }),
    verdict: t.expose('verdict', { type: VerdictEnum, description: 'Whether it is there.' }),
    executable: t.expose('executable', {
      type: ExecutableRef,
      nullable: true,
      description: 'What the command would run.',
    }),
    reason: t.exposeString('reason', {
      nullable: true,
      description: 'The reason in words, where it is not satisfied.',
    }),
  }),
});

const PlacementRef = builder.objectRef<Placement>('Placement').implement({
  description:
    'One environment, held against every requirement. Lists have the satisfied first, then go by host and container name.',
  fields: (t) => ({
    host: t.exposeString('host', { description: 'The machine.' }),
    container: t.expose('container', {
      type: ContainerRef,
      nullable: true,
      description: 'Null for the host itself.',
    }),
    satisfied: t.exposeBoolean('satisfied', { description: 'It meets every requirement.' }),
    findings: t.expose('findings', {
      type: [FindingRef],
      description: 'One for each requirement, in their order.',
    }),
    view: t.expose('view', {
      type: PathViewRef,
      nullable: true,
      description: 'Where it sees the directory named in `sees`.',
    }),
  }),
});

const filterArg = (arg: ArgBuilder<SchemaTypes>) => ({
  filter: arg({ type: PlacementFilterInput, description: 'Where to look.' }),
});
const placementArgs = (arg: ArgBuilder<SchemaTypes>) => ({
  requirements: arg({ type: [RequirementInput], required: true, description: 'All have to be met.' }),
  ...filterArg(arg),
});

implementResource(builder.objectRef<Tool>('Tool'), 'tool', (t) => ({
  kind: t.field({ type: ToolKind, ...fact('kind', 'What it is for.') }),
  requirements: t.field({
    type: [RequirementRef],
    ...fact('requirements', 'It has a REFERENCES link to each executable that meets one of these.'),
  }),
  placements: t.field({
    type: [PlacementRef],
    nullable: true,
    description: 'The answer of `whereCanRun` for its requirements.',
    args: { ...filterArg(t.arg), ...maxAgeArg(t.arg) },
    extensions: callsEngine(),
    resolve: ({ facts }, args, { finder }) =>
      whereCanRun(finder, facts.requirements, args.filter, checkMaxAge(args.maxAgeSeconds)),
  }),
}));

builder.queryField('whereCanRun', (t) =>
  t.field({
    type: [PlacementRef],
    description: 'Where all of these can run.',
    args: { ...placementArgs(t.arg), ...maxAgeArg(t.arg) },
    extensions: callsEngine(),
    resolve: (_, args, { finder }) =>
      whereCanRun(finder, checkRequirements(args.requirements), args.filter, checkMaxAge(args.maxAgeSeconds)),
  }),
);

builder.subscriptionField('placements', (t) =>
  t.field({
    type: [PlacementRef],
    description:
      'The answer of `whereCanRun` now, and again whenever it changes. An install is noticed within a minute.',
    args: placementArgs(t.arg),
    subscribe(_, args, { finder }, info) {
      refuseEngineFields(info);
      return subscribeToPlacements(finder, checkRequirements(args.requirements), args.filter);
    },
    resolve: (placements) => placements,
  }),
);
