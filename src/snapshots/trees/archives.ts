// Trees as tar archives, which is how they pass through an engine.
import { pipeline } from 'node:stream/promises';
import { pack, type Header } from 'tar-stream';
import { PortolanError } from '../../model/errors.js';
import { asBytes, asText, type Entry } from './entry.js';
import type { TreeCopy } from './tree-copy.js';

const entryPathOf = (name: string): string =>
  asBytes(name.replace(/^\.?\/|^\.$|\/$/g, '').replace(/^\.$/, ''));

export function entryFromHeader({
  name,
  type,
  mode,
  uid,
  gid,
  mtime,
  size,
  linkname,
  devmajor,
  devminor,
}: Header): Entry {
  const common = {
    path: entryPathOf(name),
    mode: mode & 0o7777,
    uid,
    gid,
    mtimeMs: mtime.getTime(),
    size: 0,
  };
  if (type === 'link') return { ...common, type: 'hardlink', target: entryPathOf(linkname) };
  if (type === 'symlink') return { ...common, type, target: asBytes(linkname) };
  if (type === 'block-device' || type === 'character-device')
    return { ...common, type, target: `${devmajor} ${devminor}` };
  return type === 'directory' || type === 'fifo' ? { ...common, type } : { ...common, type: 'file', size };
}

export function checkArchivable({ entries }: TreeCopy): void {
  const nonUtf8 = entries.find(({ path, target = '' }) => asBytes(asText(path + target)) !== path + target);
  if (nonUtf8)
    throw new PortolanError(
      'UNSUPPORTED',
      `The name ${asText(nonUtf8.path)} is not UTF-8, so only a server that runs as root can restore it.`,
    );
}

export async function* streamArchive(copy: TreeCopy): AsyncGenerator<Buffer, void> {
  const archive = pack();
  const fill = async (): Promise<void> => {
    for (const entry of copy.entries) {
      const sink = archive.entry(headerOf(entry));
      if (entry.type === 'file')
        await pipeline(copy.streamContent(entry), sink as unknown as NodeJS.WritableStream);
      else sink.end(undefined);
    }
    archive.finalize();
  };
  fill().catch((error: unknown) => archive.destroy(error as Error));
  yield* archive as AsyncIterable<Buffer>;
}

function headerOf({
  path,
  type,
  mode,
  uid,
  gid,
  mtimeMs,
  size,
  target = '',
}: Entry): Partial<Header> & { name: string } {
  const common = { name: `./${asText(path)}`, mode, uid, gid, size, mtime: new Date(Math.max(0, mtimeMs)) };
  if (type === 'hardlink') return { ...common, type: 'link', linkname: `./${asText(target)}` };
  if (type === 'symlink') return { ...common, type, linkname: asText(target) };
  const [devmajor = 0, devminor = 0] = target.split(' ').map(Number);
  return { ...common, type, devmajor, devminor };
}
