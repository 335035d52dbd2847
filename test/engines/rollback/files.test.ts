// Unusual files and attributes, in a container's writable layer and in a volume.
// oxlint-disable vitest/no-standalone-expect -- it does not know the `test` of `onLanes`
import { expect } from 'vitest';
import { ALL_LANES, onLanes } from '../../support/lanes.js';

const inBoth = (script: string) =>
  `for place in ['/own', '/data']:\n  os.makedirs(place, exist_ok=True)\n  os.chdir(place)\n${script.trim().replaceAll(/^/gm, '  ')}`;

// The sparse file has 4 TiB, and the deepest path is longer than PATH_MAX.
const MAKE_UNUSUAL = inBoth(String.raw`
with open('sparse', 'wb') as file: file.seek(2 ** 42); file.write(b'end')
os.mkfifo(b'pipe\xfe')
for _ in range(3000): os.mkdir('d'); os.chdir('d')
os.symlink('bottom', 'link')`);

const READ_UNUSUAL = inBoth(String.raw`
with open('sparse', 'rb') as file: file.seek(2 ** 42); print(file.read(), os.stat('sparse').st_blocks < 10000)
print(oct(os.stat(b'pipe\xfe').st_mode >> 12))
for _ in range(3000): os.chdir('d')
print(os.readlink('link'))`);

/** What `setcap cap_net_raw+ep` writes. */
const CAPABILITY = "'security.capability', struct.pack('<5I', 0x2000001, 1 << 13, 0, 0, 0)";
/** What `setfacl -m u:12:rw` writes on a file with the mode 0600, whose mode then shows the mask as 0660. */
const ACL = `'system.posix_acl_access', struct.pack('<I' + 'HHi' * 5, 2, 1, 6, -1, 2, 6, 12, 4, 0, -1, 16, 6, -1, 32, 0, -1)`;

const SET_ATTRIBUTES = inBoth(`
for name in ['acl', 'capable', 'noted', 'plain']: os.close(os.open(name, os.O_CREAT, 0o600))
os.setxattr('acl', ${ACL})
os.setxattr('capable', ${CAPABILITY})
os.setxattr('noted', 'user.note', bytes([0, 255]))
with open('holes', 'wb') as file: file.write(b'start'); file.seek(2 ** 26); file.write(b'end')
os.utime('holes', ns=(0, 1500000000123456000))`);

const CHANGE_ATTRIBUTES = inBoth(`
os.remove('acl')
os.removexattr('capable', 'security.capability')
os.remove('holes')
os.setxattr('noted', 'user.note', b'later')
os.setxattr('plain', ${CAPABILITY})`);

const READ_ATTRIBUTES = inBoth(`
for name in sorted(os.listdir()):
  stat = os.stat(name)
  attributes = {key: os.getxattr(name, key).hex() for key in sorted(os.listxattr(name))}
  print(name, oct(stat.st_mode), stat.st_size, stat.st_blocks < 10000, stat.st_mtime_ns // 1000, attributes)`);

onLanes((test) => {
  test(
    'a sparse file larger than the disk, 3,000 nested directories and a FIFO whose name is not UTF-8 are rolled back, and saved',
    { on: ALL_LANES },
    async ({ engine, run, python, openSandbox, rollBack, restore }) => {
      await run('web', '-v data:/data');
      const { id } = await openSandbox(['web']);
      await python('web', MAKE_UNUSUAL);
      const later = await python('web', READ_UNUSUAL);

      const { undo } = await rollBack(id);
      expect(await engine.sh('web', 'ls -A /data; test ! -e /own')).toBe('');
      await restore(undo.id);
      expect(await python('web', READ_UNUSUAL)).toBe(later);
    },
  );

  test(
    'extended attributes, ACLs, capabilities and holes show in the diff and are restored, also into a new container',
    { on: ALL_LANES, standard: 'docker, as a user' },
    async ({ engine, run, python, take, diff, restore }) => {
      await run('web', '-v data:/data');
      await python('web', SET_ATTRIBUTES);
      const [before, snapshot] = [await python('web', READ_ATTRIBUTES), await take('web')];
      expect(before).toMatch(/posix_acl_access[^]*security.capability[^]*user.note/);

      await python('web', CHANGE_ATTRIBUTES);
      const changes = (at: string) => [
        `REMOVED ${at}acl`,
        `UPDATED ${at}capable`,
        `REMOVED ${at}holes`,
        `UPDATED ${at}noted`,
        `UPDATED ${at}plain`,
      ];
      expect(await diff(snapshot)).toEqual([...changes('/own/'), ...changes('')]);
      await restore(snapshot);
      expect(await python('web', READ_ATTRIBUTES)).toBe(before);

      await engine.remove('web');
      await restore(snapshot);
      expect(await python('web', READ_ATTRIBUTES)).toBe(before);
    },
  );

  test(
    'the diff lists what changed since the snapshot, not since the image, and single files of it can be restored',
    { on: ALL_LANES, standard: 'docker, as a user' },
    async ({ engine, run, take, diff, restore, container }) => {
      await run('web', '-v data:/deep/data --tmpfs /scratch');
      const inEach = (script: string) =>
        engine.sh('web', `for d in /app /deep/data; do cd $d; ${script}; done`);
      await engine.sh('web', 'mkdir /app; rm /bin/vi');
      await inEach(String.raw`for f in same edited removed $(printf 'n\376 n\377'); do echo 1 > $f; done`);
      const [snapshot, { id }] = [await take('web'), await container('web')];
      expect(await diff(snapshot)).toEqual([]);

      await inEach(
        String.raw`echo 2 | tee edited added $(printf 'n\376'); touch -r same edited; rm removed $(printf 'n\377')`,
      );
      await engine.sh('web', 'chmod 700 /root; echo later > /etc/inittab; echo > /scratch/x');
      const changes = (at: string) => [
        `ADDED ${at}added`,
        `UPDATED ${at}edited`,
        `UPDATED ${at}n\\xfe`,
        `REMOVED ${at}n\\xff`,
        `REMOVED ${at}removed`,
      ];
      const all = [...changes('/app/'), 'UPDATED /etc/inittab', 'UPDATED /root', ...changes('')];
      expect(await diff(snapshot)).toEqual(all);

      // The last of these was only in the image when the snapshot was taken.
      const paths = ['/app/edited', '/app/n\\xff', '/etc/inittab'];
      await restore(snapshot, `only: [{ boundaryId: "${id}", paths: ${JSON.stringify(paths)} }]`);
      expect(
        await engine.sh('web', String.raw`cd /app; cat edited $(printf 'n\377 n\376') /etc/inittab`),
      ).toBe('1\n1\n2\n::respawn:/bin/sleep 86400');
      expect(await diff(snapshot)).toEqual(all.filter((change) => !paths.includes(change.split(' ')[1]!)));
      await restore(snapshot);
      expect(await diff(snapshot)).toEqual([]);
    },
  );
});
