/** Null where the engine does not know. */
export interface Size {
  readonly totalBytes: number | null;
  /** Without what it shares with others. */
  readonly ownBytes: number | null;
}

/** What an engine has on its disk, by the engine's ids and names. */
export interface DiskReading {
  readonly images: ReadonlyMap<string, Size>;
  /** Of their writable layers. */
  readonly containers: ReadonlyMap<string, Size>;
  readonly volumes: ReadonlyMap<string, Size>;
  /** Of all images, with each shared layer counted once. */
  readonly imageBytes: number | null;
  /** Left out by an engine that has none. */
  readonly buildCache?: {
    readonly count: number;
    readonly totalBytes: number;
    readonly reclaimableBytes: number;
  };
}

/** An engine measures all at once, or one by one. Both can take minutes, so the sync never calls these. */
export interface DiskMeasurer {
  readAll?(): Promise<DiskReading>;
  readContainerBytes?(containerId: string): Promise<number | null>;
  readVolumeBytes?(volumeName: string): Promise<number | null>;
}

export const unshared = (bytes: number | null): Size => ({ totalBytes: bytes, ownBytes: bytes });
