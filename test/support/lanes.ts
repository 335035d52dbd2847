// A lane is a Docker or Podman of the lab, and the user who runs the server beside it.
import { execFileSync } from 'node:child_process';
import { describe, onTestFinished, test } from 'vitest';
import { sharedInSuite } from './cleanup.js';
import { cliRunner } from './cli.js';
import { createProject, serveEngines } from './drivers/all.js';
import { dockerDriver } from './drivers/docker.js';
import { labEngine, type Daemon, type LabEngine } from './engines.js';
import { HAS_CURRENT_ENGINES, LAB_UID, NO_LAB_REASON, runInLab } from './lab.js';
import { FULL, skipIf } from './prerequisites.js';
import { IMAGE } from './simulated/world.js';

const LANES = {
  docker: { daemon: 'docker', asUser: false },
  'docker, as a user': { daemon: 'docker', asUser: true },
  podman: { daemon: 'podman', asUser: false },
  'podman, as a user': { daemon: 'podman', asUser: true },
  'docker with the containerd store': { daemon: 'docker-containerd', asUser: false },
  'rootless docker': { daemon: 'docker-rootless', asUser: true },
  'rootless podman': { daemon: 'podman-rootless', asUser: true },
} satisfies Record<string, { daemon: Daemon; asUser: boolean }>;

export type Lane = keyof typeof LANES;

export const DOCKER: Lane[] = ['docker', 'docker, as a user'];
export const PODMAN: Lane[] = ['podman', 'podman, as a user'];
export const MAIN_LANES = [...DOCKER, ...PODMAN];
export const ALL_LANES = Object.keys(LANES) as Lane[];

type Server = Awaited<ReturnType<typeof serveEngines>>;

/** Shortcuts for what the tests do to an engine and its host. */
function actionsOn(engine: LabEngine, lane: Lane, server: Server) {
  const { daemon, asUser } = LANES[lane];
  const user = asUser ? { uid: LAB_UID, gid: LAB_UID } : {};
  return {
    /** The `uid` and `gid` of the server, as options for a child process. */
    user,
    /** `portolan`, as a client of this server. */
    command: cliRunner(server, { env: { PORTOLAN_URL: server.url, PORTOLAN_TOKEN: server.client.token! } }),
    /** `flags` are those of `docker run`, and contain no quoted spaces. */
    run: (name: string, flags = '', { image = IMAGE, script = '' } = {}) =>
      engine.cli(
        ...`run --detach --name ${name} --stop-signal KILL ${flags} ${image}`.split(/\s+/),
        ...(script ? ['sh', '-c', script] : []),
      ),
    /** A directory of the server's user. */
    createDirectory: (files: Record<string, string> = {}) => createProject({ asUser }, files),
    /** Runs a script on the host, as the server's user. */
    shOnHost: (cwd: string, script: string) =>
      execFileSync('sh', ['-ec', script], { cwd, encoding: 'utf8', ...user }).trim(),
    async register(path: string, sandboxStrategy = 'COPY_ON_WRITE'): Promise<string> {
      const { id } = await server.add({ fsDirectory: { path } }, { sandboxStrategy });
      onTestFinished(async () => {
        await deleteSnapshots(server);
        await server.remove(id);
      });
      return id;
    },
    /** Runs the machine's Python on a running container's files, for what BusyBox cannot do. */
    async python(name: string, script: string) {
      const { Pid } = (await engine.inspect(name)).State;
      return runInLab(
        ...(daemon.endsWith('rootless') ? ['nsenter', '--user', '--target', String(Pid)] : []),
        'python3',
        '-c',
        `import json, os, struct\nos.chroot('/proc/${Pid}/root')\nos.chdir('/')\n${script}`,
      );
    },
  };
}

async function deleteSnapshots({ list, operate, drop }: Server) {
  for (const { id, sandboxState, isFork } of await list('sandboxes', 'id sandboxState isFork'))
    if (isFork && sandboxState !== 'DISCARDED') await operate(`sandboxDiscard(id: "${id}")`);
    else if (sandboxState === 'OPEN') await operate(`sandboxCommit(id: "${id}")`);
  for (const { id } of await list('snapshots', 'id')) await drop(id);
}

async function startLane(lane: Lane, serve: () => Promise<Server>) {
  const { daemon, asUser } = LANES[lane];
  const engine = await labEngine(daemon);
  if (asUser) await engine.importHelper();
  const server = await serve();
  for (const { id } of await server.runtimes('id')) await server.refresh(id);
  onTestFinished(() => deleteSnapshots(server));
  return { ...server, ...actionsOn(engine, lane, server), engine, asUser };
}

export type LaneContext = Awaited<ReturnType<typeof startLane>>;

interface Options {
  readonly on: readonly Lane[];
  /** The one lane that runs below the level `full`. */
  readonly standard?: Lane;
  /** Gives the test a server of its own, with this data directory. */
  readonly createDataDir?: (asUser: boolean) => Promise<string>;
  /** Gives the test a server of its own, with this setting. */
  readonly helperImage?: string;
}

type LaneTest = [title: string, options: Options, body: (context: LaneContext) => Promise<void>];

/** Runs each test on the lanes that it names. It gets an empty engine, and the server that its lane's tests share. */
export function onLanes(suite: (test: (...args: LaneTest) => void) => void) {
  const all: LaneTest[] = [];
  suite((...args) => all.push(args));
  for (const lane of HAS_CURRENT_ENGINES ? ALL_LANES : MAIN_LANES) {
    const tests = all.filter(([, { on }]) => on.includes(lane));
    if (tests.length === 0) continue;
    describe(`on real ${lane}`, () => {
      skipIf(NO_LAB_REASON);
      const { daemon, asUser } = LANES[lane];
      const serve = (options = {}) => serveEngines([{ ...dockerDriver(daemon), asUser }], options);
      const shared = sharedInSuite(serve);
      for (const [title, { standard, createDataDir, helperImage }, body] of tests) {
        const serveOwn = async () => serve({ dataDir: await createDataDir?.(asUser), helperImage });
        // oxlint-disable-next-line vitest/valid-title, vitest/expect-expect -- the caller gives the title and the assertions
        test(title, standard === lane ? {} : FULL, async () =>
          body(await startLane(lane, createDataDir || helperImage ? serveOwn : shared)),
        );
      }
    });
  }
}

export const codesOf = ({ warnings }: { warnings: { code: string }[] }) => warnings.map(({ code }) => code);
