import type { ReactNode } from 'react';
import type { Container } from '../api/replica.js';
import { plainTextOf } from '../parts/ansi.js';
import { reasonOf } from './reason.js';
import { useHealthProbes } from './use-health-probes.js';

/** The reason under a container's name, in the table and the topology. */
export function ReasonLine({ container }: { container: Container }): ReactNode {
  const reason = reasonOf(container);
  if (!reason) return null;
  if (container.attention === 'UNHEALTHY') return <ProbeLine id={container.id} otherwise={reason} />;
  return (
    <small className="reason" title={container.failure ?? reason}>
      {reason}
    </small>
  );
}

function ProbeLine({ id, otherwise }: { id: string; otherwise: string }): ReactNode {
  const failed = useHealthProbes(id).data?.findLast(({ exitCode }) => exitCode !== 0);
  const output = plainTextOf(failed?.output ?? '').trim();
  return (
    <small className="reason" title={output || otherwise}>
      {output ? `Health check: ${output.split('\n').at(-1)}` : otherwise}
    </small>
  );
}
