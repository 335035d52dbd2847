// What the server and a worker say to each other. A worker serves one request at a time, and keeps no blobs: while it
// works, it sends and fetches them.
import type { OverlayMount } from '../../engines/snapshot-driver.js';
import type { BlobId, Bytes, DirectoryEntry, Entry } from '../trees/entry.js';

export interface TreeOptions {
  /** What later requests call it. */
  readonly index: number;
  /** Left out for a helper, whose argument at `index` is the path. */
  readonly path?: string;
  /** For messages. */
  readonly title: string;
  readonly exclude: readonly string[];
  /** A host directory's sockets may be in use, so they are neither listed nor removed. */
  readonly skipsSockets: boolean;
  /** True to convert between the ids of the worker's user namespace and those of the host. */
  readonly usesHostIds: boolean;
  /** For a writable layer: the extended attributes that the worker must be able to see and set. */
  readonly xattrPrefix: string | null;
}

export interface ScanOptions {
  /** Whose content to send. The others are only hashed. */
  readonly maxSentFileBytes: number | null;
  /** Waits a moment before it reads a large file that has just changed, so that the next scan need not read it again. */
  readonly waitsForLargeFiles: boolean;
}

export interface WriteOptions {
  /** What the tree is believed to hold. It is in the repository, so it may be replaced. */
  readonly from: DirectoryEntry;
  readonly to: DirectoryEntry;
  /** What to do with a file that is neither as in `from` nor as in `to`: save and replace it, or leave it. */
  readonly onUnknown: 'save' | 'leave';
  /** True for a tree that nothing else uses yet, and that is deleted after a crash. Files are created under their own names. */
  readonly isNew?: boolean;
}

export interface Requests {
  /** The payload is a scan cache. */
  open: { request: TreeOptions; result: null };
  scan: { request: ScanOptions & { readonly index: number }; result: DirectoryEntry };
  /** Returns the paths that a mount or a directory with new files kept from being restored. */
  write: { request: WriteOptions & { readonly index: number }; result: Bytes[] };
  /** Does the slow part of a later `write` in advance. */
  stage: { request: WriteOptions & { readonly index: number }; result: null };
  /** The result's payload is the scan cache. */
  exportCache: { request: { readonly index: number }; result: null };
  /** The bytes that the tree takes on disk. */
  measure: { request: { readonly index: number }; result: number };
  /** Deletes these entries of the root, or all, and saves nothing. */
  removeEntries: { request: { readonly index: number; readonly names?: readonly Bytes[] }; result: null };
  /** Forgets all trees. */
  reset: { request: object; result: null };
  listMounts: { request: { readonly procPath: string }; result: OverlayMount[] };
}

export type Request = {
  [Type in keyof Requests]: { readonly type: Type } & Requests[Type]['request'];
}[keyof Requests];

export type BlobLocation = readonly [packPath: string, offset: number, size: number];

export type ServerMessage =
  | Request
  /** Answers `get`, `save` and `transfer`. */
  | { readonly type: 'reply'; readonly sizes: readonly number[] }
  /** Answers a `get` with `acceptsLocations`, for a worker that can read the repository. */
  | { readonly type: 'locations'; readonly locations: readonly BlobLocation[] }
  | { readonly type: 'refused' };

export type WorkerMessage =
  /** The blobs of `put` are in the payload, and those of `transfer` in the transfer file. */
  | { readonly type: 'put' | 'transfer'; readonly ids: readonly BlobId[]; readonly sizes: readonly number[] }
  | { readonly type: 'get'; readonly ids: readonly BlobId[]; readonly acceptsLocations?: true }
  /** Asks for a version of a file to be added to the undo, before it is deleted. */
  | { readonly type: 'save'; readonly path: Bytes; readonly entry: Entry }
  | { readonly type: 'progress'; readonly bytes: number }
  | { readonly type: 'done'; readonly result: unknown }
  | { readonly type: 'failed'; readonly code: string | undefined; readonly message: string };
