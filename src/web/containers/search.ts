// The table's search box. Each word has to match something about the container.
import type { Container, Graph, Row } from '../api/replica.js';
import { usedBy } from '../parts/links.js';
import { portsOf } from '../parts/ports.js';

type Port = Container['ports'][number];

/** Fewer characters would match most ids by chance. */
const MIN_ID_LENGTH = 4;
/** As much of an id as `docker ps` prints. */
const SHORT_ID_LENGTH = 12;
/** An anonymous volume's name is such an id, and holds short words such as `db` by chance. */
const ENGINE_ID = /^[\da-f]{64}$/;
/** `8080:80`, `:8080`, `8080:`, `80/udp`, and what `docker ps` prints, such as `0.0.0.0:8080->80/tcp`. */
const PORT =
  /^(?:(?<address>localhost|[\d.]+\.\d+|\[[\da-f:]*\]|::)?:)?(?<first>\d+)(?<mapped>:(?<second>\d+)?)?(?:\/(?<protocol>[a-z]+))?,?$/;

function wordsIn(search: string): string[] {
  return search
    .toLowerCase()
    .replaceAll(/(?<=\d)\s*(?:->|→)\s*/g, ':')
    .replaceAll(/(?<=(?:^|[\s:])\d+)\s*:\s*(?=\d)|(?<=^|\s):\s+(?=\d)/g, ':')
    .split(/\s+/)
    .filter(Boolean);
}

function portMatcherOf(word: string): ((port: Port) => boolean) | undefined {
  const { address, first, mapped, second, protocol } = PORT.exec(word)?.groups ?? {};
  if (!first) return undefined;
  const wanted = address === 'localhost' ? '127.0.0.1' : address?.replaceAll(/[[\]]/g, '');
  return (port) =>
    (!wanted || [wanted, '0.0.0.0', '::', null].includes(port.hostIp)) &&
    (!protocol || port.protocol.toLowerCase() === protocol) &&
    (!second || port.containerPort === Number(second)) &&
    (port.hostPort === Number(first) || (!mapped && !address && port.containerPort === Number(first)));
}

const matchesId = (id: string, word: string): boolean =>
  word.length >= MIN_ID_LENGTH && (id.startsWith(word) || id.slice(0, SHORT_ID_LENGTH).includes(word));

function namesOf(row: Row): string[] {
  if (row.__typename === 'ContainerVolume') return [row.displayName, row.volumeName];
  return row.__typename === 'ContainerNetwork' ? [row.displayName, row.networkName] : [];
}

export function searchOf(graph: Graph, search: string): (container: Container) => boolean {
  const words = wordsIn(search).map((word) => ({ word, matchesPort: portMatcherOf(word) }));
  if (words.length === 0) return () => true;
  return (container) => {
    const { id, displayName, containerName, imageRef, group, containerId, ports } = container;
    const text = [displayName, containerName, imageRef, group, portsOf(container)].join(' ').toLowerCase();
    const isInUsed = (word: string): boolean =>
      usedBy(graph, container)
        .flatMap(namesOf)
        .some((name) => (ENGINE_ID.test(name) ? matchesId(name, word) : name.toLowerCase().includes(word)));
    return words.every(
      ({ word, matchesPort }) =>
        text.includes(word) ||
        (matchesPort && ports.some(matchesPort)) ||
        [containerId ?? '', id].some((each) => matchesId(each.toLowerCase(), word)) ||
        isInUsed(word),
    );
  };
}
