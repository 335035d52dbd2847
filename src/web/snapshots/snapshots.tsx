import { useState, type ReactNode } from 'react';
import { CheckpointDocument, type SandboxFragment, type SnapshotFragment } from '../api/generated.js';
import { Failure, Waiting } from '../parts/notes.js';
import { Badge } from '../parts/status.js';
import { formatDateTime, formatExpiry, Time } from '../parts/time.js';
import { counted, formatBytes } from '../parts/words.js';
import { Action } from '../parts/action.js';
import { snapshotsOf, useCatalog } from './catalog.js';
import { DiscardButton, ForkContainers } from './fork-parts.js';
import { forkTitleOf, isHostDirectory, useCoveredNames } from './names.js';
import { useStartOperation } from './operations.js';
import { Planner } from './planner.js';
import { Operations } from './progress.js';
import { SnapshotDialog, type Confirm, type DialogRequest } from './dialogs.js';
import './snapshots.css';

/** Those of Docker's and Podman's containers. */
const FORKABLE_MECHANISMS = ['writable layer', 'export', 'docker commit', 'podman commit'];

export function Snapshots(): ReactNode {
  const [dialog, setDialog] = useState<DialogRequest>();
  const catalog = useCatalog();
  const { openSandboxes, closedForks, standalone, error, retry } = catalog;

  return (
    <div className="page">
      <header>
        <h2>Snapshots and sandboxes</h2>
        <p className="muted">
          A snapshot keeps containers with their data. A sandbox also claims that storage.
        </p>
      </header>
      <Planner />
      <Operations confirm={setDialog} />
      <Failure error={error} onRetry={retry} />
      {openSandboxes.length > 0 && <h3>Open sandboxes</h3>}
      {openSandboxes.map((sandbox) => (
        <Sandbox key={sandbox.id} sandbox={sandbox} confirm={setDialog} />
      ))}
      {closedForks.length > 0 && (
        <>
          <h3>Closed forks</h3>
          <ul className="card kept" aria-label="Closed forks">
            {closedForks.map(({ id, label, containers }) => (
              <li key={id}>
                <div>
                  <span>{label ?? forkTitleOf(id)}</span>
                  <ForkContainers containers={containers} />
                </div>
                <DiscardButton sandboxId={id} title={label ?? forkTitleOf(id)} />
              </li>
            ))}
          </ul>
        </>
      )}
      <h3>Snapshots</h3>
      {!standalone && !error && <Waiting />}
      {standalone?.length === 0 && <p className="muted">None yet.</p>}
      {!!standalone?.length && (
        <ul className="card kept" aria-label="Snapshots">
          {standalone.map((snapshot) => (
            <SnapshotItem
              key={snapshot.id}
              title={catalog.titleOf(snapshot)}
              snapshot={snapshot}
              confirm={setDialog}
            >
              <Action onClick={() => setDialog({ kind: 'restore', snapshot })}>Restore…</Action>
              <Action onClick={() => setDialog({ kind: 'delete', snapshot })}>Delete…</Action>
            </SnapshotItem>
          ))}
        </ul>
      )}
      {dialog && (
        <SnapshotDialog
          {...dialog}
          catalog={catalog}
          confirm={setDialog}
          onClose={() => setDialog(undefined)}
        />
      )}
    </div>
  );
}

function Sandbox({ sandbox, confirm }: { sandbox: SandboxFragment; confirm: Confirm }): ReactNode {
  const { id, label, base, isFork, containers } = sandbox;
  const names = useCoveredNames(base?.domains ?? []);
  const title = label ?? (isFork ? forkTitleOf(id) : `Sandbox of ${names || id}`);
  const checkpoint = useStartOperation(CheckpointDocument, `Take a checkpoint of “${title}”`);
  return (
    <ul className="card kept" aria-label={title}>
      <li className="heading">
        <div>
          <div className="bar">
            <strong>{title}</strong>
            {isFork && <span className="tag">fork</span>}
          </div>
          {isFork && <ForkContainers containers={containers} />}
        </div>
        <div className="bar">
          <Action disabled={checkpoint.isPending} onClick={() => checkpoint.mutate({ id })}>
            Take a checkpoint
          </Action>
          {base && isFork && base.domains.some(isHostDirectory) && (
            <Action onClick={() => confirm({ kind: 'apply', snapshot: base, sandbox })}>Apply…</Action>
          )}
          {isFork && <DiscardButton sandboxId={id} title={title} />}
          {base && !isFork && (
            <Action onClick={() => confirm({ kind: 'commit', snapshot: base, sandbox })}>Commit…</Action>
          )}
        </div>
        <Failure error={checkpoint.error} />
      </li>
      {snapshotsOf(sandbox).map((snapshot) => (
        <SnapshotItem
          key={snapshot.id}
          title={snapshot === base ? 'Start' : (snapshot.label ?? 'Checkpoint')}
          snapshot={snapshot}
          sandbox={sandbox}
          confirm={confirm}
        >
          <Action onClick={() => confirm({ kind: 'restore', snapshot, sandbox })}>Roll back…</Action>
        </SnapshotItem>
      ))}
    </ul>
  );
}

interface SnapshotItemProps {
  readonly title: string;
  readonly snapshot: SnapshotFragment;
  readonly sandbox?: SandboxFragment;
  readonly confirm: Confirm;
  readonly children: ReactNode;
}

function SnapshotItem({ title, snapshot, sandbox, confirm, children }: SnapshotItemProps): ReactNode {
  const { createdAt, expiresAt, sizeBytes, isUndo, hasMemory, exclude, warnings } = snapshot;
  const names = useCoveredNames(snapshot.domains);
  return (
    <li>
      <div>
        <div className="bar">
          <span>{title}</span>
          {isUndo && <span className="tag">undo</span>}
          {hasMemory && <span className="tag">memory</span>}
          {expiresAt && (
            <time className="tag" dateTime={expiresAt} title={formatDateTime(expiresAt)}>
              expires {formatExpiry(expiresAt)}
            </time>
          )}
          {warnings.length > 0 && <Badge tone="warning" word={counted(warnings.length, 'warning')} />}
        </div>
        <div className="muted">
          <Time at={createdAt} /> · {names}
          {exclude.length > 0 && ` · without ${exclude.join(', ')}`}
          {sizeBytes !== null && ` · ${formatBytes(sizeBytes)}`}
        </div>
      </div>
      <div className="bar">
        <button type="button" onClick={() => confirm({ kind: 'diff', snapshot, sandbox })}>
          Changes
        </button>
        {snapshot.domains.some(({ mechanism }) => FORKABLE_MECHANISMS.includes(mechanism ?? '')) && (
          <Action onClick={() => confirm({ kind: 'fork', snapshot })}>Fork…</Action>
        )}
        {children}
      </div>
    </li>
  );
}
