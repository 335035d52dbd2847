import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onCleanup } from './cleanup.js';

/** A directory with these files. A name that ends in `/` is a directory, and `-> target` a symbolic link. */
export function temporaryTree(files: Record<string, string>) {
  const root = temporaryDirectory();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(join(root, name.endsWith('/') ? name : dirname(name)), { recursive: true });
    if (content.startsWith('-> ')) symlinkSync(content.slice(3), join(root, name));
    else if (!name.endsWith('/')) writeFileSync(join(root, name), content, { mode: 0o755 });
  }
  return root;
}

export const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');

/** An empty directory that is removed when the test ends. */
export function temporaryDirectory() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'portolan-')));
  onCleanup(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
