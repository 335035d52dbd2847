import type { ReactNode } from 'react';
import type { Container } from '../api/replica.js';
import { useMayReadLogs } from '../logs/use-may-read-logs.js';
import { AnsiText } from '../parts/ansi-text.js';
import { Failure, Note } from '../parts/notes.js';
import { Time } from '../parts/time.js';
import { reasonOf } from './reason.js';
import { useHealthProbes } from './use-health-probes.js';

/** The whole reason, for the details. */
export function ProblemNote({ container }: { container: Container }): ReactNode {
  const { id, state, failure, health } = container;
  const reason = reasonOf(container);
  return (
    reason && (
      <section aria-label="Problem">
        <Note tone="warning">
          <strong>{reason}</strong>
          {failure && failure !== reason && <pre>{failure}</pre>}
          {state === 'RUNNING' && health === 'UNHEALTHY' && <LastProbe id={id} />}
        </Note>
      </section>
    )
  );
}

function LastProbe({ id }: { id: string }): ReactNode {
  const { data, error } = useHealthProbes(id);
  const failed = data?.findLast(({ exitCode }) => exitCode !== 0);
  if (useMayReadLogs() === false) return <p>The check's output needs the right to read logs.</p>;
  if (!failed) return <Failure error={error} />;
  return (
    <>
      <p>
        The check{' '}
        {failed.at && (
          <>
            at <Time at={failed.at} brief />
          </>
        )}{' '}
        exited with code {failed.exitCode}.
      </p>
      {failed.output && (
        <pre>
          <AnsiText>{failed.output.trimEnd()}</AnsiText>
        </pre>
      )}
    </>
  );
}
