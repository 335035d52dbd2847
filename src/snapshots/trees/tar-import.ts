// Stores a tar archive as a tree.
import type { Header } from 'tar-stream';
import { PAX_XATTR_PREFIX, wholeSecondsOf, type ExactFields } from '../../engines/tar-fields.js';
import { InvalidArchive, type TarEntry } from '../../engines/tar.js';
import type { BlobStore } from './blobs.js';
import { writeChunks, type PutChunk } from './chunks.js';
import type { Attributes, Chunk, DirectoryEntry, Xattr } from './entry.js';
import { toBytes } from './paths.js';
import { TreeBuilder } from './tree-builder.js';
import { yieldIfDue } from './yield-if-due.js';

export { TreeBuilder };

const paxOf = (header: Header): [string, string][] => Object.entries(header.pax ?? {});

/** For an entry that comes without its exact fields. */
function decodedFieldsOf(header: Header): ExactFields {
  const xattrs = paxOf(header)
    .filter(([key]) => key.startsWith(PAX_XATTR_PREFIX))
    .map(([key, value]) => [toBytes(key.slice(PAX_XATTR_PREFIX.length)), Buffer.from(value)] as const);
  return {
    name: toBytes(header.name),
    linkname: toBytes(header.linkname ?? ''),
    mtime: wholeSecondsOf(header.mtime),
    xattrs: new Map(xattrs),
  };
}

function attributesOf({ header, exact }: TarEntry, fields: ExactFields): Attributes {
  const { uid, gid, mode } = header;
  if (![uid, gid, mode].every((number) => Number.isSafeInteger(number) && number >= 0))
    throw new InvalidArchive('An entry of the archive has no valid owner or mode.');
  const attributes = { uid, gid, mode: mode & 0o7777, mtime: fields.mtime };
  // The label belongs to the host, and differs for each container.
  const kept = [...fields.xattrs].filter(([name]) => name !== 'security.selinux');
  if (kept.length === 0) return attributes;
  if (!exact && kept.some(([, value]) => value.includes('\ufffd'))) return { ...attributes, xattrs: null };
  const xattrs = kept.map(([name, value]): Xattr => [name, value.toString('base64')]);
  return { ...attributes, xattrs: xattrs.toSorted(([a], [b]) => (a < b ? -1 : 1)) };
}

/** Returns the chunks of the entry's content. */
export async function addTarEntry(
  blobs: BlobStore,
  tree: TreeBuilder,
  entry: TarEntry,
  put: PutChunk = (bytes) => blobs.put(bytes),
): Promise<Chunk[]> {
  await yieldIfDue();
  const { header, content, exact = decodedFieldsOf(header) } = entry;
  const { name, linkname } = exact;
  const attributes = attributesOf(entry, exact);
  if (paxOf(header).some(([key]) => key.startsWith('GNU.sparse.')))
    throw new InvalidArchive("The archive has a file in GNU tar's sparse format.");
  const { type } = header;
  switch (type) {
    case 'file':
    case 'contiguous-file': {
      const chunks = await writeChunks(put, content);
      tree.add(name, { type: 'file', ...attributes, chunks });
      return chunks;
    }
    case 'link':
      tree.addHardLink(name, linkname);
      return [];
    case 'symlink':
      tree.add(name, { type, ...attributes, target: linkname });
      return [];
    case 'block-device':
    case 'character-device':
      tree.add(name, { type, ...attributes, device: [header.devmajor || 0, header.devminor || 0] });
      return [];
    case 'directory':
      tree.add(name, { type, ...attributes });
      return [];
    case 'fifo':
      tree.add(name, { type, ...attributes });
      return [];
    default:
      throw new InvalidArchive('An entry of the archive is of an unknown type.');
  }
}

/** The entries may come in any order. A directory that has none of its own is root's, with mode 755. */
export async function importTar(
  blobs: BlobStore,
  entries: AsyncIterable<TarEntry>,
  put?: PutChunk,
): Promise<DirectoryEntry> {
  const tree = new TreeBuilder(blobs);
  for await (const entry of entries) await addTarEntry(blobs, tree, entry, put);
  return tree.finish();
}
