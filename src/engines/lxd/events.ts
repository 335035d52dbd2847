import pLimit from 'p-limit';
import { z } from 'zod';
import type { ContainerAction } from '../../model/vocabulary.js';
import type { Collection, EngineEvent } from '../engine.js';
import { EngineFailure } from '../failures.js';
import { containerEvent } from '../readings.js';
import { instant, optionalText, parseJson } from '../reply-schemas.js';
import type { Instances } from './instances.js';

const LifecycleMessage = z.object({
  timestamp: instant,
  project: optionalText,
  metadata: z.object({ action: z.string(), source: z.string() }),
});
type LifecycleMessage = z.infer<typeof LifecycleMessage>;

/** Reading a file and running a command are events too, and change nothing. */
const LIFECYCLE_ACTIONS = new Map<string, readonly ContainerAction[]>([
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

/** DHCP assigns an address some time after the start, with no event. */
const REINSPECT_DELAYS_MS = [2000, 6000];

export async function watch(
  instances: Instances,
  onEvent: (event: EngineEvent) => void,
  onEnd: (reason: Error) => void,
): Promise<void> {
  const { client } = instances;
  // Keeps events in order, although resolving an id can take an API call.
  const enqueue = pLimit(1);
  const markAllDirty = async (): Promise<void> => {
    for (const id of await instances.list()) onEvent(containerEvent(id));
  };

  async function translate({
    timestamp,
    project,
    metadata: { action, source },
  }: LifecycleMessage): Promise<void> {
    for (const [pattern, about] of COLLECTIONS) if (pattern.test(action)) onEvent({ about });
    // A profile's devices and settings apply to any number of instances.
    if (action === 'profile-updated') return markAllDirty();
    const lifecycleActions = LIFECYCLE_ACTIONS.get(action);
    if (!lifecycleActions) return;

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
    for (const lifecycleAction of lifecycleActions.length > 0 ? lifecycleActions : [undefined])
      onEvent(containerEvent(id, lifecycleAction, { at: timestamp ?? undefined, containerName: name.name }));
    for (const delay of lifecycleActions.includes('started') ? REINSPECT_DELAYS_MS : [])
      setTimeout(() => client.options.signal.aborted || onEvent(containerEvent(id)), delay).unref();
  }

  const socket = await client.openWebSocket(
    '/1.0/events',
    { type: 'lifecycle', 'all-projects': 'true' },
    (opening) =>
      opening.on('message', (message: Buffer) => {
        // An event that cannot be handled may have been a change. Ending the stream makes the caller list again.
        enqueue(() => translate(LifecycleMessage.parse(parseJson(message.toString())))).catch(() =>
          opening.terminate(),
        );
      }),
  );
  socket.on('close', () =>
    onEnd(new EngineFailure('failed', `The event stream of ${client.address.endpoint} broke off.`)),
  );
}
