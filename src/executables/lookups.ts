// The finder's questions, each put to the server that holds the container's runtime, or the host.
import type { GraphReader } from '../graph/graph.js';
import { PortolanError } from '../model/errors.js';
import { isA, type Container, type Executable } from '../model/resource.js';
import { errand } from '../peers/errands.js';
import { hostSubject, runtimeSubject, subjectsOf } from '../peers/subjects.js';
import type { Answer, Finder, PathPage } from './finder.js';
import type { Whereabouts } from './rows.js';

/** Null stands for the host. */
interface Question {
  readonly containerId: string | null;
  readonly maxAgeSeconds: number;
}

const WHICH = errand('which', async (finder: Finder, asked: Question & { command: string }) => {
  const { executable, reason } = await finder.which(
    containerWith(finder, asked.containerId),
    asked.command,
    asked.maxAgeSeconds,
  );
  return { id: executable?.id, reason };
});

const PAGE = errand('pathPage', async (finder: Finder, asked: Question & { after: string; size: number }) => {
  const page = await finder.page(
    containerWith(finder, asked.containerId),
    asked.after,
    asked.size,
    asked.maxAgeSeconds,
  );
  return { ...page, items: page.items.map(({ executable, cursor }) => ({ id: executable.id, cursor })) };
});

const REFRESH = errand('refreshExecutable', async (finder: Finder, id: string) => {
  const executable = executableWith(finder.workplace.ledger.graph, id);
  if (executable) await finder.refresh(executable);
});

const PING = errand('ping', async (finder: Finder, runtimeId: string) => {
  await finder.workplace.fleet.sessionOf(runtimeId).engine.ping();
});

export const LOOKUP_ERRANDS = [WHICH, PAGE, REFRESH, PING];

export async function which(
  finder: Finder,
  where: Whereabouts,
  command: string,
  maxAgeSeconds: number,
): Promise<Answer> {
  const { errands, ledger } = finder.workplace;
  const question = { containerId: where.container?.id ?? null, command, maxAgeSeconds };
  const { id, reason } = await errands.run([subjectAt(finder, where)], WHICH, finder, question);
  const executable = executableWith(ledger.graph, id);
  if (id && !executable) throw new PortolanError('NOT_FOUND', `${command} was removed meanwhile.`);
  return { executable, reason };
}

export async function pathPage(
  finder: Finder,
  where: Whereabouts,
  asked: { after: string; size: number; maxAgeSeconds: number },
): Promise<PathPage> {
  const { errands, ledger } = finder.workplace;
  const question = { ...asked, containerId: where.container?.id ?? null };
  const page = await errands.run([subjectAt(finder, where)], PAGE, finder, question);
  const items = page.items.flatMap(({ id, cursor }) => {
    const executable = executableWith(ledger.graph, id);
    return executable ? [{ executable, cursor }] : [];
  });
  return { ...page, items };
}

export function refreshExecutable(finder: Finder, executable: Executable): Promise<void> {
  const { errands, ledger } = finder.workplace;
  return errands.run(subjectsOf(ledger.graph, executable), REFRESH, finder, executable.id);
}

export function ping(finder: Finder, runtimeId: string): Promise<void> {
  return finder.workplace.errands.run([runtimeSubject(runtimeId)], PING, finder, runtimeId);
}

/** Refuses a host that has no server. */
export function subjectAt({ workplace }: Finder, { host, container }: Whereabouts): string {
  if (container) return runtimeSubject(container.runtimeId ?? '');
  if (workplace.host.is(host) || workplace.peers.elsewhere(hostSubject(host))) return hostSubject(host);
  throw new PortolanError(
    'UNSUPPORTED',
    `No server runs on ${host}, so only its containers can be looked into.`,
  );
}

export function containerWith({ workplace }: Finder, id: string | null): Container | undefined {
  if (id === null) return undefined;
  const container = workplace.ledger.graph.get(id);
  if (isA(container, 'container-instance')) return container;
  throw new PortolanError('NOT_FOUND', 'The container was removed meanwhile.');
}

function executableWith(graph: GraphReader, id = ''): Executable | undefined {
  const executable = graph.get(id);
  return isA(executable, 'executable') ? executable : undefined;
}
