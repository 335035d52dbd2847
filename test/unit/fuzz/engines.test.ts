// Fuzzes the parsers of data that engines send.
import { Duplex } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import fc from 'fast-check';
import { pack } from 'tar-stream';
import { expect, test } from 'vitest';
import * as containerd from '../../../src/engines/containerd/containers.js';
import { translateEvent } from '../../../src/engines/containerd/events.js';
import { Images } from '../../../src/engines/containerd/inventory.js';
import * as cri from '../../../src/engines/cri/containers.js';
import { ArchiveReader } from '../../../src/engines/docker/files.js';
import * as docker from '../../../src/engines/docker/containers.js';
import { demultiplex } from '../../../src/engines/docker/frames.js';
import { readPorts } from '../../../src/engines/docker/ports.js';
import type { ContainerReading } from '../../../src/engines/engine.js';
import { parseFstab, parseSettings } from '../../../src/engines/lxc/containers.js';
import { MonitorOutput } from '../../../src/engines/lxc/events.js';
import * as lxd from '../../../src/engines/lxd/containers.js';
import { Instance } from '../../../src/engines/lxd/instances.js';
import { Inventory } from '../../../src/engines/lxd/inventory.js';
import { REQUEST, SftpSession } from '../../../src/engines/lxd/sftp.js';
import { unescapeField } from '../../../src/engines/processes.js';
import { InvalidArchive, readTarEntries } from '../../../src/engines/tar.js';
import { importTar } from '../../../src/snapshots/trees/tar-import.js';
import { MemoryBlobs } from '../../support/blobs.js';
import {
  checkAccepted,
  chunkSizes,
  damagedBytes,
  damagedJson,
  damagedText,
  inChunks,
  noise,
  refusedAs,
  runs,
} from '../../support/fuzz.js';

const DOCKER = { podman: false, desktop: false, remapsUsers: false };
const INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]{12}Z$/;
const unreachable = refusedAs('ENGINE_UNREACHABLE');

const uint32 = (...numbers: number[]) =>
  Buffer.from(numbers.map((number) => number.toString(16).padStart(8, '0')).join(''), 'hex');
const sized = (...parts: Buffer[]) => Buffer.concat([uint32(Buffer.concat(parts).length), ...parts]);
const frame = (stream: number, content: Buffer) =>
  Buffer.concat([Buffer.of(stream, 0, 0, 0), sized(content)]);

test("Docker's frames are demultiplexed into their streams, however they are chunked", async () => {
  const frames = fc.array(fc.tuple(fc.constantFrom(1, 2), noise), { maxLength: 4 });
  const property = fc.asyncProperty(frames, chunkSizes, async (sent, sizes) => {
    const wire = Buffer.concat(sent.map(([stream, content]) => frame(stream, content)));
    const errors: Buffer[] = [];
    const output = await buffer(demultiplex(inChunks(wire, sizes), (piece) => errors.push(piece)));
    expect([output, Buffer.concat(errors)].map((bytes) => bytes.toString('hex'))).toEqual(
      [1, 2].map((wanted) =>
        sent.map(([stream, content]) => (stream === wanted ? content.toString('hex') : '')).join(''),
      ),
    );
  });
  await fc.assert(property, runs(0.3));
});

test('corrupt frames give the same output however they are chunked, and no more bytes than the input', async () => {
  const wire = damagedBytes(Buffer.concat([frame(1, Buffer.from('v18\n')), frame(2, Buffer.from('oh'))]));
  const property = fc.asyncProperty(wire, chunkSizes, async (bytes, sizes) => {
    const output = await buffer(demultiplex(inChunks(bytes, sizes)));
    expect(output.equals(await buffer(demultiplex(inChunks(bytes, [bytes.length]))))).toBe(true);
    expect(output.length).toBeLessThanOrEqual(Math.max(0, bytes.length - 8));
  });
  await fc.assert(property, runs(0.5));
});

function archiveOf(...entries: [header: any, content?: string][]) {
  const archive = pack();
  for (const [header, content = ''] of entries) archive.entry({ mtime: new Date(0), ...header }, content);
  archive.finalize();
  return buffer(archive as any);
}

/** Recomputes the header checksums, or hardly any corruption would get past them. */
function withFixedChecksums(archive: Buffer) {
  const copy = Buffer.from(archive);
  for (let at = 0; at + 512 <= copy.length; at += 512) {
    const block = copy.subarray(at, at + 512);
    if (block.toString('latin1', 257, 262) !== 'ustar') continue;
    const sum = block.fill(' ', 148, 156).reduce((total, byte) => total + byte, 0);
    block.write(sum.toString(8).padStart(6, '0'), 148);
  }
  return copy;
}

const DIRECTORY_STAT = JSON.stringify({ size: 0, mode: 2 ** 31 + 0o755, mtime: '2026-01-01T00:00:00Z' });

function readerOf(archive: Buffer, stat = DIRECTORY_STAT) {
  const headers = { 'x-docker-container-path-stat': Buffer.from(stat).toString('base64') };
  const api = {
    address: { engineType: 'docker', endpoint: 'unix:///made-up.sock' },
    read: (_call, consume) => consume(Object.assign(inChunks(Buffer.alloc(0), [1]), { headers })),
    stream: () => inChunks(archive, [700]),
  };
  return new ArchiveReader(api as any, DOCKER, 'web');
}

test('a corrupt archive is read, or fails as an engine error', async () => {
  const sample = await archiveOf(
    [{ name: 'file' }, 'content'],
    [{ name: 'directory/', type: 'directory' }],
    [{ name: 'é', type: 'symlink', linkname: 'file' }],
    [{ name: 'hard', type: 'link', linkname: 'file' }],
  );
  // Most of a header is padding, so its numbers and its type are corrupted separately.
  const inFields = fc
    .tuple(fc.constantFrom(0, 1024, 2560), damagedBytes(sample.subarray(100, 157)))
    .map(([at, fields]) => Buffer.from(sample).fill(Buffer.concat([fields], 57), at + 100, at + 157));
  async function read(archive: Buffer) {
    const reader = readerOf(archive);
    await reader.read('/file', text).catch(unreachable);
    await reader.readMatching('/', [/./], () => {}).catch(unreachable);
    const root = await importTar(new MemoryBlobs(), readTarEntries(inChunks(archive, [700]))).catch(
      (error) => error,
    );
    expect(root).toSatisfy((each) => each.type === 'directory' || each instanceof InvalidArchive);
    return reader.list('/').catch(unreachable);
  }
  const [first] = (await read(sample))!;
  const archives = fc.oneof(damagedBytes(sample), inFields).map(withFixedChecksums);
  await checkAccepted(
    archives,
    read,
    (entries, archive) => {
      expect(entries.filter(({ name }) => name.includes('/'))).toEqual([]);
      const sizes = entries.flatMap(({ stat }) => (stat ? stat.size : []));
      expect(sizes.filter((size) => !Number.isSafeInteger(size) || size < 0)).toEqual([]);
      // Corruption further on leaves the first entry intact.
      const isFirstIntact = archive.subarray(0, 1024).equals(sample.subarray(0, 1024));
      expect(entries.slice(0, Number(isFirstIntact))).toEqual(isFirstIntact ? [first] : []);
    },
    0.5,
  );
});

test('an entry whose size is not a number fails as an engine error', async () => {
  const archive = withFixedChecksums((await archiveOf([{ name: 'odd' }, 'content'])).fill(0xb6, 124, 125));
  await expect(readerOf(archive).list('/')).rejects.toMatchObject({ code: 'ENGINE_UNREACHABLE' });
});

test('a file whose time is outside the range of dates is listed', async () => {
  const archive = await archiveOf([{ name: 'late' }]);
  archive.fill(0x7f, 136, 148).fill(0x80, 136, 137);
  expect(await readerOf(withFixedChecksums(archive)).list('/')).toMatchObject([
    { name: 'late', kind: 'file' },
  ]);
});

test('a corrupt path stat is read, or fails as an engine error', async () => {
  await checkAccepted(
    damagedText(DIRECTORY_STAT),
    (header) => readerOf(Buffer.alloc(0), header).stat('/').catch(unreachable),
    (stat, header) => {
      const { size, mode } = JSON.parse(header);
      expect(stat).toMatchObject({ size, mode: mode & 0o777 });
    },
  );
});

/** The attributes in the reply to a session's first request, after which the connection closes. */
async function attributesIn(wire: Buffer, sizes: number[]) {
  const connection = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
  const reply = new SftpSession(connection, 60_000).request(REQUEST.lstat, '/a');
  const attributes = reply.then((packet) => packet?.attributes());
  const outcome = attributes.catch(refusedAs('ENGINE_UNREACHABLE', 'FORBIDDEN', 'UNSUPPORTED'));
  for await (const chunk of inChunks(wire, sizes)) connection.emit('data', chunk);
  connection.destroy();
  return outcome;
}

const SFTP_VERSION = sized(Buffer.of(2), uint32(3));
const sftpAttributes = (size: number, mode: number, mtime: number) =>
  Buffer.concat([
    Buffer.of(105),
    uint32(1, 0x8000_000f, Math.floor(size / 2 ** 32), size % 2 ** 32, 0, 0, mode, 0, mtime, 1),
    sized(Buffer.from('key')),
    sized(Buffer.from('value')),
  ]);

test('SFTP attributes round-trip, however they are chunked', async () => {
  const attributes = fc.record({ size: fc.maxSafeNat(), mode: fc.nat(0xffff), mtime: fc.nat() });
  const property = fc.asyncProperty(attributes, chunkSizes, async ({ size, mode, mtime }, sizes) => {
    const wire = Buffer.concat([SFTP_VERSION, sized(sftpAttributes(size, mode, mtime))]);
    expect(await attributesIn(wire, sizes)).toEqual({ size, mode, mtime });
  });
  await fc.assert(property, runs(0.3));
});

test('a corrupt SFTP packet is read, or fails with a descriptive error', async () => {
  const bodies = [
    sftpAttributes(1, 2, 3),
    Buffer.concat([Buffer.of(101), uint32(1, 3), sized(Buffer.from('no'))]),
  ];
  const wire = fc.oneof(
    damagedBytes(...bodies.map((body) => sized(body))),
    damagedBytes(...bodies).map((body) => sized(body)),
  );
  await checkAccepted(
    fc.tuple(wire, chunkSizes),
    ([bytes, sizes]) => attributesIn(bytes, sizes),
    async (attributes, [bytes]) => {
      expect(attributes).toEqual(await attributesIn(bytes, [bytes.length]));
      // After the length, the type and the id come the flags, and then the size if the lowest is set.
      expect(attributes.size).toBe(bytes.readUInt32BE(9) & 1 ? Number(bytes.readBigUInt64BE(13)) : 0);
    },
  );
});

const escaped = (field: string) =>
  field.replaceAll(/[ \t\n\\]/g, (each) => `\\${each.charCodeAt(0).toString(8).padStart(3, '0')}`);

test('a mount table round-trips with any name', () => {
  const name = damagedText('my files', 'a\\040b').map((each) => `x${each.replaceAll('/', '')}`);
  const property = fc.property(name, name, (source, target) => {
    expect(unescapeField(escaped(source))).toBe(source);
    expect(parseFstab([`/${escaped(source)} ${escaped(target)} none bind 0 0`], '/root')).toMatchObject([
      { mountType: 'bind', source: `/${source}`, target: `/${target}` },
    ]);
  });
  fc.assert(property, runs());
});

test('corrupt LXC settings give mounts at absolute paths, and corrupt monitor lines give only known events', () => {
  const info = damagedText(
    'State: RUNNING\nlxc.mount.entry = /a\\040b c none bind,ro 0 0\n/d /root/e none rbind\n',
  );
  const line = damagedText("'web' changed state to [FROZEN]", "'web' changed state to [constructor]");
  const property = fc.property(info, fc.array(line), (output, lines) => {
    for (const { target } of parseFstab(parseSettings(output).get('mount.entry') ?? [], '/root'))
      expect(target[0]).toBe('/');
    const monitorOutput = new MonitorOutput();
    for (const event of lines.map((each): any => monitorOutput.translateLine(each)))
      expect(event?.lifecycle?.action ?? 'paused').toBe('paused');
  });
  fc.assert(property, runs());
});

/** What the schema guarantees for a container. */
function findViolations(reading: ContainerReading | null) {
  if (!reading) return [];
  const { facts, ports, mounts } = reading;
  const numbers = ports.flatMap(({ containerPort, hostPort }) => [containerPort, hostPort ?? 1]);
  const times = [facts.engineCreatedAt, facts.startedAt, facts.finishedAt];
  return [
    ...numbers.filter((port) => !(Number.isInteger(port) && port > 0 && port < 65_536)),
    ...times.filter((time) => time !== null && !INSTANT.test(time)),
    ...mounts.filter(({ target }, index) => index > 0 && mounts[index - 1].target >= target),
    ...(typeof facts.state === 'string' ? [] : ['state']),
  ];
}

const TIME = '2026-01-01T00:00:00.123456789Z';
const SPEC = {
  process: { env: ['PATH=/bin', 'A=b'], cwd: '/app', user: { uid: 1 } },
  mounts: [
    { destination: '/data', type: 'bind', source: '/srv', options: ['ro'] },
    { destination: '/tmp', type: 'tmpfs' },
  ],
};

const READERS: Record<string, [sample: object, read: (reply: any) => Promise<ContainerReading | null>]> = {
  Docker: [
    {
      port: '80/tcp',
      binding: { HostIp: '0.0.0.0', HostPort: '8080' },
      Created: TIME,
      State: { Status: 'running', Pid: 7, StartedAt: TIME },
      Config: { Env: ['PATH=/bin'], Labels: { a: 'b' } },
      HostConfig: { Tmpfs: { '/run': 'ro' } },
      Mounts: [{ Type: 'bind', Source: '/srv', Destination: '/data', RW: true }],
    },
    async ({ port, binding, ...rest }) => {
      const reply = { Id: 'a', Name: '/web', ...rest, NetworkSettings: { Ports: { [port]: [binding] } } };
      const { data } = docker.ContainerInspect.safeParse(reply);
      return data ? docker.readContainer(data, DOCKER, null) : null;
    },
  ],
  containerd: [
    { spec: SPEC, seconds: 1_700_000_000, status: 'RUNNING' },
    async ({ spec, seconds, status }) => {
      const value = Buffer.from(JSON.stringify(spec ?? null));
      const record = { id: 'web', labels: {}, spec: { value }, createdAt: { seconds, nanos: 0 } };
      // A state that the .proto file lacks arrives as its number.
      const task = { status: status === 'RUNNING' ? status : 9 };
      return containerd.readContainer('default', record as any, task as any, null);
    },
  ],
  CRI: [
    {
      info: { runtimeSpec: SPEC },
      ports: [{ containerPort: 53, hostPort: 5353 }],
      createdAt: 1e18,
      state: 'RUNNING',
    },
    async ({ info, ports, createdAt, state }) => {
      const annotations = {
        'io.kubernetes.container.hash': '1',
        'io.kubernetes.container.ports': JSON.stringify(ports),
      };
      const status: any = {
        id: 'a',
        state: state === 'RUNNING' ? state : 9,
        createdAt,
        labels: {},
        annotations,
        mounts: [],
      };
      return cri.readContainer(
        status,
        cri.parseInfo({ status, info: { info: JSON.stringify(info) } }),
        null,
        null,
      );
    },
  ],
  LXD: [
    {
      created_at: TIME,
      expanded_config: { 'environment.PATH': '/bin' },
      expanded_devices: {
        web: { type: 'proxy', listen: 'tcp:[::1]:90-91,95', connect: 'tcp:127.0.0.1:80' },
        data: { type: 'disk', pool: 'fast', source: 'custom/data/a', path: '/data' },
        srv: { type: 'disk', source: '/srv', path: 'srv' },
      },
    },
    async (reply) => {
      const fixed = { name: 'web', project: 'default', type: 'container', architecture: 'x86_64' };
      const { data } = Instance.safeParse({ ...fixed, status: 'Running', ephemeral: false, ...reply });
      const inventory = new Inventory({ requestJson: async () => [] } as any, null);
      return data ? lxd.readContainer({ ...data, id: 'a' }, inventory) : null;
    },
  ],
};

test.each(Object.keys(READERS))(
  'a corrupt container from %s is rejected, or is well-formed',
  async (engine) => {
    const [sample, read] = READERS[engine];
    expect((await read(sample))?.mounts).toHaveLength(2);
    const property = fc.asyncProperty(damagedJson(sample), async (reply) => {
      expect(findViolations(await read(reply).catch(unreachable))).toEqual([]);
    });
    await fc.assert(property, runs(2));
  },
);

test('invalid ports are omitted', () => {
  const bindings = [{ HostIp: null, HostPort: '8080' }];
  expect(
    readPorts([
      ['80-90/tcp', bindings],
      ['80/tcp', bindings],
    ]),
  ).toMatchObject([{ containerPort: 80 }]);
  const countOf = (ranges: string) => lxd.portsOf({ listen: `tcp::${ranges}`, connect: 'tcp::80' }).length;
  expect(['1-65535', '1-65535,1-65535', '0', '9-', '65536'].map(countOf)).toEqual([65_535, 0, 0, 0, 0]);
});

test('a corrupt network address gives a subnet or none', async () => {
  const property = fc.asyncProperty(
    damagedText('10.0.3.1/24', 'fd42:1::1/64', '::ffff:10.0.0.1/120'),
    async (address) => {
      const network = { name: 'default', type: 'bridge', managed: true, config: { 'ipv4.address': address } };
      const [{ facts }] = await new Inventory(
        { requestJson: async () => [network] } as any,
        null,
      ).listNetworks();
      for (const { cidr } of facts.subnets) expect(cidr).toMatch(/^[\da-f.:]+\/\d+$/);
    },
  );
  await fc.assert(property, runs());
});

test('a containerd event has a valid time, whatever timestamp it was sent with', () => {
  const event = { value: Buffer.from('\n\x03web') };
  const property = fc.property(fc.maxSafeInteger(), fc.integer(), (seconds, nanos) => {
    const envelope = { timestamp: { seconds, nanos }, namespace: 'default', topic: '/tasks/start', event };
    expect(translateEvent(envelope)).toMatchObject({
      containerId: 'default/web',
      lifecycle: { at: expect.stringMatching(INSTANT) },
    });
  });
  fc.assert(property, runs());
});

test('an index that an image references many times is read once', async () => {
  const read: string[] = [];
  const namespace = {
    call: async () => ({ images: [{ name: 'web', target: { digest: '3' } }] }),
    readContent(digest: string) {
      read.push(digest);
      const manifests = Array(digest === '0' ? 0 : 10).fill({ digest: String(Number(digest) - 1), size: 1 });
      return inChunks(Buffer.from(JSON.stringify({ manifests })), [1000]);
    },
  };
  await new Images().list([namespace as any]);
  expect(read).toEqual(['3', '2', '1', '0']);
});
