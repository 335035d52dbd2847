import { LabEngine, type Daemon } from '../engines.js';
import { FAST_STOP } from '../restores.js';
import { assignments, linesOf, type Driver } from './driver.js';

export function dockerDriver(daemon: Daemon): Driver {
  const engine = new LabEngine(daemon);
  return {
    runtime: `${engine.name}=${engine.endpoint}`,
    engineType: engine.engineType,
    hasLabels: true,
    canCheckpoint: true,
    daemon,
    run: (name, { env, labels, binds = [] } = {}) =>
      engine.run(name, {
        ...FAST_STOP,
        Env: assignments(env),
        Labels: labels,
        HostConfig: {
          Binds: binds.map(
            ({ source, target, isReadOnly }) => `${source}:${target}:${isReadOnly ? 'ro' : 'rw'}`,
          ),
        },
      }),
    stop: (name) => engine.act(name, 'stop'),
    start: (name) => engine.act(name, 'start'),
    pause: (name) => engine.act(name, 'pause'),
    resume: (name) => engine.act(name, 'unpause'),
    remove: (name) => engine.remove(name),
    sh: (name, script) => engine.sh(name, script),
    importHelper: () => engine.importHelper(),
    names: async () => linesOf(await engine.cli('ps', '--all', '--format', '{{.Names}}')),
    listEngineSnapshots: () => engine.listEngineSnapshots(),
    clear: () => engine.clear(),
  };
}
