import {
  Box,
  Cable,
  Cpu,
  Database,
  File,
  Files,
  Folder,
  FolderInput,
  Folders,
  Layers,
  Network,
  SquareTerminal,
  Terminal,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { MentionFragment, ResourceType } from '../api/generated.js';
import { Name } from './name.js';
import { useSelection } from './url-state.js';
import { TYPE_NAMES } from './words.js';

export const TYPE_ICONS: Readonly<Record<ResourceType, LucideIcon>> = {
  CONTAINER_RUNTIME: Cpu,
  CONTAINER_IMAGE: Layers,
  CONTAINER_INSTANCE: Box,
  CONTAINER_MOUNT: FolderInput,
  CONTAINER_PORT: Cable,
  CONTAINER_EXEC_ENV: SquareTerminal,
  CONTAINER_VOLUME: Database,
  CONTAINER_NETWORK: Network,
  EXECUTABLE: Terminal,
  FS_DIRECTORY: Folder,
  FS_FILE: File,
  DIRECTORY: Folders,
  FILE: Files,
  TOOL: Wrench,
};

/** A resource's name, which opens its details. */
export function ResourceLink({ id, type, displayName }: MentionFragment): ReactNode {
  const [, select] = useSelection();
  const Icon = TYPE_ICONS[type];
  return (
    <button
      type="button"
      className="link"
      title={`${TYPE_NAMES[type]} ${displayName}`}
      onClick={() => select(id)}
    >
      <Icon aria-hidden />
      <Name>{displayName}</Name>
    </button>
  );
}
