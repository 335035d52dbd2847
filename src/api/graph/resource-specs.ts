// The inputs of `resourceAdd`, and the function that registers each.
import {
  addExecutable,
  addTool,
  type ExecutableSpec,
  type ToolSpec,
} from '../../executables/registration.js';
import { addHostPath, type PathSpec } from '../../files/host-paths.js';
import { registerExisting } from '../../registry/existing-resources.js';
import type { RegistrationFields } from '../../registry/registration.js';
import { addRuntime, type RuntimeSpec } from '../../registry/runtimes.js';
import {
  containerRequest,
  imageRequest,
  volumeRequest,
  type ContainerSpec,
  type ImageSpec,
  type VolumeSpec,
} from '../../registry/requests.js';
import { builder, type SchemaTypes } from '../builder.js';
import type { Context } from '../context.js';
import { EngineType } from '../enums.js';
import { RequirementInput, ToolKind } from '../executables/placement.js';

interface Specs {
  containerRuntime: RuntimeSpec;
  containerImage: ImageSpec;
  containerInstance: ContainerSpec;
  containerVolume: VolumeSpec;
  fsDirectory: PathSpec;
  fsFile: PathSpec;
  executable: ExecutableSpec;
  tool: ToolSpec;
}

export type ResourceSpec = { readonly [Name in keyof Specs]?: Specs[Name] | null };

const HOST = "The host that the path is on. By default the servers', where they are all on one.";

const ADDERS: {
  readonly [Name in keyof Specs]: (
    context: Context,
    spec: Specs[Name],
    fields: RegistrationFields,
  ) => Promise<string>;
} = {
  containerRuntime: addRuntime,
  containerImage: (context, spec, fields) => registerExisting(context, imageRequest(spec), spec, fields),
  containerInstance: (context, spec, fields) =>
    registerExisting(context, containerRequest(spec), spec, fields),
  containerVolume: (context, spec, fields) => registerExisting(context, volumeRequest(spec), spec, fields),
  fsDirectory: (context, spec, fields) => addHostPath(context, 'fs-directory', spec, fields),
  fsFile: (context, spec, fields) => addHostPath(context, 'fs-file', spec, fields),
  executable: ({ finder }, spec, fields) => addExecutable(finder, spec, fields),
  tool: ({ finder }, spec, fields) => addTool(finder, spec, fields),
};

/** `@oneOf` has made sure that exactly one field is set. Returns the resource's id. */
export function addResource<Name extends keyof Specs>(
  context: Context,
  spec: ResourceSpec,
  fields: RegistrationFields,
): Promise<string> {
  const [name, given] = Object.entries(spec).find(([, value]) => value != null) as [Name, Specs[Name]];
  return ADDERS[name](context, given, fields);
}

const runtimeChoice = (t: PothosSchemaTypes.InputFieldBuilder<SchemaTypes, 'InputObject'>) => ({
  engineType: t.field({ type: EngineType, description: 'Looks in the runtimes of this engine.' }),
  runtime: t.string({
    description: 'A ref. It, or `engineType`, is needed only where several runtimes could be meant.',
  }),
});

const RuntimeSpecInput = builder.inputRef<RuntimeSpec>('RuntimeSpec').implement({
  description:
    'An engine to watch. With no address it is the one of this type that was found, or for OTHER an unmanaged one.',
  fields: (t) => ({
    engineType: t.field({
      type: EngineType,
      required: true,
      description: 'Which engine it is, until it says so itself.',
    }),
    socketPath: t.string({
      description: 'Its socket, on the machine of the server on `host`, else of this one.',
    }),
    endpoint: t.string({ description: 'Its URL: `unix://`, `tcp://`, `https://` or `ssh://`.' }),
    version: t.string({ description: 'Its version, where it cannot be asked.' }),
    tlsDirectory: t.string({ description: 'A directory with ca.pem, cert.pem and key.pem.' }),
    host: t.string({
      description: "Overrides the machine's name, so that two endpoints of one machine agree.",
    }),
  }),
});

const ImageSpecInput = builder.inputRef<ImageSpec>('ImageSpec').implement({
  description: 'An image. The registration follows its tag to a new build.',
  fields: (t) => ({
    imageRef: t.string({ required: true, description: 'Its tag, such as `nginx:1.27`.' }),
    digest: t.string({ description: 'The digest that it must have.' }),
    ...runtimeChoice(t),
  }),
});

const ContainerSpecInput = builder.inputRef<ContainerSpec>('ContainerSpec').implement({
  description: 'A container. It needs `containerId` or `containerName`.',
  fields: (t) => ({
    containerId: t.string({ description: "The engine's id, or a prefix of it." }),
    containerName: t.string({ description: 'Its name on its engine.' }),
    imageRef: t.string({ description: 'The image that it runs.' }),
    ...runtimeChoice(t),
  }),
});

const VolumeSpecInput = builder.inputRef<VolumeSpec>('VolumeSpec').implement({
  description: 'A volume.',
  fields: (t) => ({
    volumeName: t.string({ required: true, description: 'Its name on its engine.' }),
    driver: t.string({ description: 'Its driver, by default `local`.' }),
    ...runtimeChoice(t),
  }),
});

const PathSpecInput = builder.inputRef<PathSpec>('PathSpec').implement({
  description: 'A directory or file on a host.',
  fields: (t) => ({
    path: t.string({
      required: true,
      description: 'Absolute. On a host with a server, symbolic links are followed.',
    }),
    host: t.string({ description: HOST }),
  }),
});

const ExecutableSpecInput = builder.inputRef<ExecutableSpec>('ExecutableSpec').implement({
  description: 'An executable. It counts for its command where the PATH has none of that name.',
  fields: (t) => ({
    path: t.string({ required: true, description: 'Where it is.' }),
    command: t.string({ description: "What one types. By default the file's name." }),
    version: t.string({ description: 'Its version, in place of what would be found.' }),
    container: t.string({ description: "A container's ref; without it the path is on a host." }),
    host: t.string({ description: HOST }),
  }),
});

const ToolSpecInput = builder.inputRef<ToolSpec>('ToolSpec').implement({
  description: 'A tool or language server.',
  fields: (t) => ({
    kind: t.field({ type: ToolKind, defaultValue: 'tool', description: 'What it is for.' }),
    requirements: t.field({
      type: [RequirementInput],
      required: true,
      description: 'The commands that it needs.',
    }),
  }),
});

export const ResourceSpecInput = builder.inputRef<ResourceSpec>('ResourceSpec').implement({
  description: 'What to add: exactly one of these.',
  isOneOf: true,
  fields: (t) => ({
    containerRuntime: t.field({ type: RuntimeSpecInput, description: 'An engine.' }),
    containerImage: t.field({ type: ImageSpecInput, description: 'An image.' }),
    containerInstance: t.field({ type: ContainerSpecInput, description: 'A container.' }),
    containerVolume: t.field({ type: VolumeSpecInput, description: 'A volume.' }),
    fsDirectory: t.field({ type: PathSpecInput, description: 'A host directory.' }),
    fsFile: t.field({ type: PathSpecInput, description: 'A host file.' }),
    executable: t.field({ type: ExecutableSpecInput, description: 'An executable.' }),
    tool: t.field({ type: ToolSpecInput, description: 'A tool.' }),
  }),
});
