import pLimit from 'p-limit';
import { z } from 'zod';
import type { ContainerAction } from '../../model/vocabulary.js';
import type { Collection, EngineEvent } from '../engine.js';
import { EngineFailure } from '../failures.js';
import { containerEvent } from '../readings.js';
import { instant, optionalText, parseJson } from '../shapes.js';
import type { Instances } from './instances.js';

const Lifecycle = z.object({
  timestamp: instant,
  project: optionalText,
  metadata: z.object({ action: z.string(), source: z.string() }),
});
type Lifecycle = z.infer<typeof Lifecycle>;

/** Reading a file and running a command are events too, and change nothing. */
const STEPS = new Map<string, readonly ContainerAction[]>([
  ['instance-created', ['created']],
  ['instance-started', ['started']],
  ['instance-paused', ['paused']],
  ['instance-resumed', ['unpaused']],
  ['instance-stopped', ['exited']],
  ['instance-shutdown', ['exited']],
  ['instance-restarted', ['exited', 'started']],
  ['instance-renamed', ['renamed']],
  ['instance-deleted', ['removed']],
  ['instance-updated', []],
  ['instance-restored', []],
  ['instance-migrated', []],
]);

const COLLECTIONS: readonly [RegExp, Collection][] = [
  [/^(image|image-alias|project)-(created|deleted|updated|renamed|refreshed)$/, 'images'],
  [/^(storage-volume|storage-pool|project)-(created|deleted|updated|renamed)$/, 'volumes'],
  [/^(network|project)-(created|deleted|updated|renamed)$/, 'networks'],
];

/** An address comes some time after the start, from DHCP, and has no event. */
const LOOKS_AFTER_START_MS = [2000, 6000];

export async function watch(
  instances: Instances,
  onEvent: (event: EngineEvent) => void,
  onEnd: (reason: Error) => void,
): Promise<void> {
  const { api } = instances;
  // In order, although finding an id can take a call.
  const inTurn = pLimit(1);
  const promptAll = async (): Promise<void> => {
    for (const id of await instances.list()) onEvent(containerEvent(id));
  };

  async function translate({ timestamp, project, metadata: { action, source } }: Lifecycle): Promise<void> {
    for (const [pattern, about] of COLLECTIONS) if (pattern.test(action)) onEvent({ about });
    // A profile lends its devices and settings to any number of instances.
    if (action === 'profile-updated') return promptAll();
    const steps = STEPS.get(action);
    if (!steps) return;

    const url = new URL(source, 'http://lxd');
    const name = {
      project: url.searchParams.get('project') ?? project ?? 'default',
      name: decodeURIComponent(url.pathname.split('/')[3] ?? ''),
    };
    const isNewName = action === 'instance-created' || action === 'instance-renamed';
    if (isNewName) instances.forget(name);
    if (action !== 'instance-deleted' && !instances.knownIdOf(name)) await instances.list();
    const id = instances.knownIdOf(name);
    if (!id) return;
    for (const step of steps.length > 0 ? steps : [undefined])
      onEvent(containerEvent(id, step, { at: timestamp ?? undefined, containerName: name.name }));
    for (const delay of steps.includes('started') ? LOOKS_AFTER_START_MS : [])
      setTimeout(() => api.options.signal.aborted || onEvent(containerEvent(id)), delay).unref();
  }

  const socket = await api.webSocket(
    '/1.0/events',
    { type: 'lifecycle', 'all-projects': 'true' },
    (opening) =>
      opening.on('message', (message: Buffer) => {
        // What cannot be followed may have mattered. Ending the stream makes the caller list.
        inTurn(() => translate(Lifecycle.parse(parseJson(message.toString())))).catch(() =>
          opening.terminate(),
        );
      }),
  );
  socket.on('close', () =>
    onEnd(new EngineFailure('failed', `The event stream of ${api.address.endpoint} broke off.`)),
  );
}
