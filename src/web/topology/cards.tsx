// The content of each node.
import { ChevronDown, ChevronLeft, ChevronRight, Plus, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Container, Graph, Row } from '../api/replica.js';
import { useGraph } from '../api/session.js';
import { linkSources } from '../parts/links.js';
import { useSelection } from '../parts/url-state.js';
import { TYPE_ICONS } from '../parts/resource-link.js';
import { Name } from '../parts/name.js';
import { inactivePortsNote } from '../parts/ports.js';
import { ShowMore } from '../parts/show-more.js';
import { Badge, containerStatus, statusOf } from '../parts/status.js';
import { counted, engineNameOf, TYPE_NAMES, wordsOf } from '../parts/words.js';
import { DifferenceTag, useDifference, useGroupDifference } from '../past/difference.js';
import { ReasonLine } from '../problems/reason-line.js';
import type { Block, Member, Project } from './diagram.js';
import type { Controls } from './use-drawing.js';

export function BlockCard({ block, controls }: { block: Block; controls: Controls }): ReactNode {
  switch (block.kind) {
    case 'host':
      return (
        <div className="node" title={block.title}>
          <Server aria-hidden />
          <Caption title={block.title} detail="host" />
        </div>
      );
    case 'resource':
      return <ResourceCard row={block.row} />;
    case 'project':
      return <ProjectCard {...block} controls={controls} />;
    case 'fold':
      return (
        <button
          type="button"
          className="node fold"
          title="Show more"
          onClick={() => controls.extend(block.id)}
        >
          <Plus aria-hidden />
          <Caption title={block.title} detail={<StatusCounts containers={block.containers} />} />
        </button>
      );
  }
}

function Caption({ title, detail }: { title: string; detail: ReactNode }): ReactNode {
  return (
    <span className="caption">
      <Name>{title}</Name> <small>{detail}</small>
    </span>
  );
}

function captionOf(graph: Graph, row: Row): { title: string; detail: string } {
  if (row.type === 'CONTAINER_PORT') {
    const [owner] = linkSources(graph, row.id, 'CONTAINS');
    const note = owner?.__typename === 'ContainerInstance' && inactivePortsNote(owner);
    return { title: row.displayName, detail: note ? `port, ${note}` : 'port' };
  }
  if (row.__typename === 'ContainerRuntime') {
    // "containerd (CRI)" does not fit on the first line. Its version starts with its name.
    const [name, version] = row.engineType === 'CRI_O' ? (row.version?.split(' ') ?? []) : [];
    if (name && version) return { title: name, detail: `CRI · ${version}` };
    return { title: engineNameOf(row), detail: row.version ?? 'runtime' };
  }
  const detail =
    row.__typename === 'ContainerMount'
      ? `${wordsOf(row.mountType)} mount${row.readOnly ? ', read-only' : ''}`
      : TYPE_NAMES[row.type];
  return { title: row.displayName, detail };
}

function ResourceCard({ row }: { row: Row }): ReactNode {
  const [selected, select] = useSelection();
  const Icon = TYPE_ICONS[row.type];
  const status = statusOf(row);
  const { title, detail } = captionOf(useGraph(), row);
  const difference = useDifference(row);
  return (
    <button
      type="button"
      className={`node ${difference ?? ''}`}
      title={row.displayName}
      aria-current={row.id === selected}
      onClick={() => select(row.id)}
    >
      <Icon aria-hidden />
      <Caption title={title} detail={status && status.tone !== 'good' ? <Badge {...status} /> : detail} />
      {status?.tone === 'good' && <Badge {...status} />}
      <DifferenceTag difference={difference} />
    </button>
  );
}

function ProjectCard({
  id,
  title,
  isOpen,
  containers,
  members,
  controls,
}: Project & { id: string; controls: Controls }): ReactNode {
  const hidden = containers.length - members.length;
  const difference = useGroupDifference(hidden > 0 ? containers : []);
  return (
    <div className={`project ${difference ?? ''}`}>
      <DifferenceTag difference={difference} />
      <button
        type="button"
        className="node"
        title={title}
        aria-expanded={isOpen}
        onClick={() => controls.setOpen(id, !isOpen)}
      >
        {isOpen ? <ChevronDown aria-hidden /> : <ChevronRight aria-hidden />}
        <Caption title={title} detail={counted(containers.length, 'container')} />
        {hidden > 0 && <StatusCounts containers={containers} />}
      </button>
      {isOpen && hidden > 0 && <ShowMore left={hidden} onClick={() => controls.extend(id)} />}
    </div>
  );
}

/** Counts containers by status, so that failures are visible in a collapsed group. */
function StatusCounts({ containers }: { containers: readonly Container[] }): ReactNode {
  const byTone = Map.groupBy(
    containers.map((container) => containerStatus(container, { withCode: false })),
    ({ tone }) => tone,
  );
  return [...byTone]
    .toSorted(([a], [b]) => a.localeCompare(b))
    .map(([tone, statuses]) => {
      const meaning = `${statuses.length} ${[...new Set(statuses.map(({ word }) => word))].join(', ')}`;
      return (
        <span key={tone} className="tally" title={meaning} aria-label={meaning}>
          <Badge tone={tone} word={String(statuses.length)} />
        </span>
      );
    });
}

export function MemberCard({ container, isOpen, controls }: Member & { controls: Controls }): ReactNode {
  const [selected, select] = useSelection();
  const { id, displayName } = container;
  const status = containerStatus(container);
  const difference = useDifference(container);
  return (
    <div className={`member ${status.tone} ${difference ?? ''}`}>
      <button
        type="button"
        className="node"
        title={displayName}
        aria-current={id === selected}
        onClick={() => select(id)}
      >
        <span className="caption">
          <Name>{displayName}</Name>
        </span>{' '}
        <Badge {...status} /> <ReasonLine container={container} />
      </button>
      {isOpen !== undefined && (
        <button
          type="button"
          className="icon"
          title={`Mounts and ports of ${displayName}`}
          aria-expanded={isOpen}
          onClick={() => controls.setOpen(id, !isOpen)}
        >
          {isOpen ? <ChevronLeft aria-hidden /> : <ChevronRight aria-hidden />}
        </button>
      )}
      <DifferenceTag difference={difference} />
    </div>
  );
}
