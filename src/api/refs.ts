// The types that refer to each other are declared here, and implemented each in its own file.
import type { Link } from '../model/link.js';
import type {
  Container,
  Directory,
  ExecEnv,
  File,
  Image,
  Mount,
  Network,
  Port,
  Resource,
  Runtime,
  Volume,
} from '../model/resource.js';
import type { Operation, Sandbox, Snapshot } from '../snapshots/records.js';
import { builder } from './builder.js';
import { connectionOf } from './pagination.js';

export const NodeRef = builder.interfaceRef<Resource | Snapshot | Sandbox | Operation>('Node');
export const ResourceRef = builder.interfaceRef<Resource>('Resource');
export const LinkRef = builder.objectRef<Link>('Link');

export const RuntimeRef = builder.objectRef<Runtime>('ContainerRuntime');
export const ImageRef = builder.objectRef<Image>('ContainerImage');
export const ContainerRef = builder.objectRef<Container>('ContainerInstance');
export const MountRef = builder.objectRef<Mount>('ContainerMount');
export const VolumeRef = builder.objectRef<Volume>('ContainerVolume');
export const ExecEnvRef = builder.objectRef<ExecEnv>('ContainerExecEnv');
export const NetworkRef = builder.objectRef<Network>('ContainerNetwork');
export const PortRef = builder.objectRef<Port>('ContainerPort');

export const DirectoryRef = builder.objectRef<Directory>('FsDirectory');
export const FileRef = builder.objectRef<File>('FsFile');

export const SnapshotRef = builder.objectRef<Snapshot>('Snapshot');
export const SandboxRef = builder.objectRef<Sandbox>('Sandbox');
export const OperationRef = builder.objectRef<Operation>('Operation');

export const ResourceConnection = connectionOf(ResourceRef);
export const LinkConnection = connectionOf(LinkRef);
export const ImageConnection = connectionOf(ImageRef);
export const ContainerConnection = connectionOf(ContainerRef);
export const MountConnection = connectionOf(MountRef);
export const VolumeConnection = connectionOf(VolumeRef);
export const NetworkConnection = connectionOf(NetworkRef);
