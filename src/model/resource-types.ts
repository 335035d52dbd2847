// The one table of types. Validation, the API, the command line's flags and the reference page all read it.
import { ENGINE_TYPES, RESOURCE_TYPES } from './vocabulary.js';
import type { Capabilities, Classification, ResourceType, SandboxStrategy } from './vocabulary.js';

export interface Cardinality {
  readonly type: ResourceType;
  readonly min: number;
  readonly max: number | null;
}

export interface ArgumentDefinition {
  readonly flag: string;
  /** The field of the type's spec that the flag fills. */
  readonly field: string;
  readonly description: string;
  readonly required?: boolean;
  readonly repeatable?: boolean;
  readonly choices?: readonly string[];
  /** The command line makes it absolute. */
  readonly isPath?: boolean;
}

export interface TypeDefinition {
  readonly description: string;
  readonly classification: Classification;
  /** The default strategy. Null if it is inherited from the enclosing container or volume. */
  readonly strategy: SandboxStrategy | null;
  /** The strategies that it supports as a boundary of its own. Any other falls back to none. */
  readonly ownStrategies: readonly SandboxStrategy[];
  /** The maximum capabilities of a resource of this type. */
  readonly capabilities: Capabilities;
  /** These count CONTAINS links. */
  readonly parents: readonly Cardinality[];
  readonly children: readonly Cardinality[];
  /** True where the parent types are alternatives. */
  readonly singleParent: boolean;
  /** The types that it may have a REFERENCES link to. */
  readonly references: readonly ResourceType[];
  /** The types that it may be the virtual parent of. */
  readonly members: readonly ResourceType[];
  /** Null where users may not add it. */
  readonly arguments: readonly ArgumentDefinition[] | null;
}

const one = (type: ResourceType): Cardinality => ({ type, min: 1, max: 1 });
const optional = (type: ResourceType): Cardinality => ({ type, min: 0, max: 1 });
const many = (type: ResourceType): Cardinality => ({ type, min: 0, max: null });

const READ: Capabilities = { readable: true, writable: false, sandboxable: false, checkpointable: false };
const READ_AND_SANDBOX: Capabilities = { ...READ, sandboxable: true, checkpointable: true };
const EVERYTHING: Capabilities = { ...READ_AND_SANDBOX, writable: true };

const PLAIN: Omit<TypeDefinition, 'description'> = {
  classification: 'physical',
  strategy: 'none',
  ownStrategies: [],
  capabilities: READ,
  parents: [],
  children: [],
  singleParent: false,
  references: [],
  members: [],
  arguments: null,
};

const ENGINE_TYPE: ArgumentDefinition = {
  flag: '--engine-type',
  field: 'engineType',
  description: "The engine. Left out, it is the runtime's",
  choices: ENGINE_TYPES,
};

const pathOf = (what: string): ArgumentDefinition => ({
  flag: '--path',
  field: 'path',
  description: `Where the ${what} is`,
  isPath: true,
  required: true,
});

export const TYPE_TABLE: Readonly<Record<ResourceType, TypeDefinition>> = {
  'container-runtime': {
    ...PLAIN,
    description: 'A container engine on one machine.',
    children: [
      many('container-image'),
      many('container-instance'),
      many('container-volume'),
      many('container-network'),
    ],
    arguments: [
      { ...ENGINE_TYPE, description: 'The kind of engine', required: true },
      { flag: '--socket-path', field: 'socketPath', description: 'Its socket on this machine', isPath: true },
      { flag: '--endpoint', field: 'endpoint', description: 'Its URL: unix://, tcp://, https:// or ssh://' },
      { flag: '--version', field: 'version', description: 'Its version, where it cannot be asked' },
      {
        flag: '--tls-directory',
        field: 'tlsDirectory',
        description: 'A directory with ca.pem, cert.pem and key.pem',
        isPath: true,
      },
    ],
  },
  'container-image': {
    ...PLAIN,
    description: 'An image that a runtime holds.',
    parents: [one('container-runtime')],
    children: [many('container-instance')],
    arguments: [
      { flag: '--image-ref', field: 'imageRef', description: 'Its tag, such as nginx:1.27', required: true },
      { flag: '--digest', field: 'digest', description: 'The digest that it must have' },
      ENGINE_TYPE,
    ],
  },
  'container-instance': {
    ...PLAIN,
    description: 'A container, in any state.',
    strategy: 'snapshot',
    ownStrategies: ['snapshot'],
    capabilities: EVERYTHING,
    parents: [one('container-runtime'), optional('container-image')],
    children: [many('container-mount'), one('container-exec-env'), many('container-port')],
    references: ['container-network'],
    arguments: [
      { flag: '--container-id', field: 'containerId', description: "The engine's id, or a prefix of it" },
      { flag: '--name', field: 'containerName', description: "The container's name on its engine" },
      { flag: '--image-ref', field: 'imageRef', description: 'The image that it runs' },
      ENGINE_TYPE,
    ],
  },
  'container-mount': {
    ...PLAIN,
    description: 'Storage mounted into a container: a host path, a volume or a tmpfs.',
    strategy: null,
    capabilities: EVERYTHING,
    parents: [one('container-instance')],
    children: [optional('fs-directory'), many('fs-file')],
    references: ['container-volume'],
  },
  'container-volume': {
    ...PLAIN,
    description: 'Storage that a runtime keeps apart from its containers.',
    strategy: 'snapshot',
    ownStrategies: ['snapshot', 'copy_on_write'],
    capabilities: EVERYTHING,
    parents: [one('container-runtime')],
    children: [optional('fs-directory')],
    arguments: [
      { flag: '--volume-name', field: 'volumeName', description: 'Its name on its engine', required: true },
      { flag: '--driver', field: 'driver', description: 'Its driver, by default local' },
      ENGINE_TYPE,
    ],
  },
  'container-exec-env': {
    ...PLAIN,
    description: 'What a command in a container starts with: PATH, variables, user and platform.',
    strategy: null,
    capabilities: READ_AND_SANDBOX,
    parents: [one('container-instance')],
    children: [many('executable')],
  },
  'container-network': {
    ...PLAIN,
    description: 'A network that containers can join.',
    parents: [one('container-runtime')],
  },
  'container-port': {
    ...PLAIN,
    description: "A container's port that is published on its host.",
    strategy: null,
    capabilities: READ_AND_SANDBOX,
    parents: [one('container-instance')],
  },
  executable: {
    ...PLAIN,
    description: 'A command that can be run in a container or on a host.',
    parents: [optional('container-exec-env'), optional('fs-directory')],
    arguments: [
      pathOf('executable'),
      { flag: '--name', field: 'command', description: "What one types, by default the file's name" },
      { flag: '--version', field: 'version', description: 'Its version' },
      { flag: '--container', field: 'container', description: 'The container that it is in' },
    ],
  },
  'fs-directory': {
    ...PLAIN,
    description: 'A directory on a host, in a mount or in a volume.',
    strategy: null,
    ownStrategies: ['copy_on_write', 'git_worktree'],
    capabilities: EVERYTHING,
    parents: [optional('container-mount'), optional('container-volume'), optional('fs-directory')],
    singleParent: true,
    children: [many('fs-directory'), many('fs-file'), many('executable')],
    arguments: [pathOf('directory')],
  },
  'fs-file': {
    ...PLAIN,
    description: 'A file on a host, in a mount or in a volume.',
    strategy: null,
    capabilities: EVERYTHING,
    parents: [optional('container-mount'), optional('fs-directory')],
    singleParent: true,
    arguments: [pathOf('file')],
  },
  directory: {
    ...PLAIN,
    description: 'The virtual parent of directories that are the same directory.',
    classification: 'virtual',
    members: ['fs-directory'],
  },
  file: {
    ...PLAIN,
    description: 'The virtual parent of files that share their storage, or their content.',
    classification: 'virtual',
    members: ['fs-file', 'executable'],
  },
  tool: {
    ...PLAIN,
    description: 'A tool or language server, with the commands that it needs.',
    classification: 'virtual',
    references: ['executable'],
    arguments: [
      {
        flag: '--requires',
        field: 'requirements',
        description: "A command and a version range, such as 'node>=18'",
        required: true,
        repeatable: true,
      },
      { flag: '--kind', field: 'kind', description: 'What it is', choices: ['tool', 'lsp_server'] },
    ],
  },
};

/** The types that exist only as a part of their container. */
export const CONTAINER_PARTS: readonly ResourceType[] = RESOURCE_TYPES.filter((type) =>
  TYPE_TABLE[type].parents.some((parent) => parent.type === 'container-instance'),
);
