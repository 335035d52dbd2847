import type { ReactNode } from 'react';
import type { Container } from '../api/replica.js';
import { Failure } from '../parts/notes.js';
import { useOnScreen } from '../parts/use-on-screen.js';
import { formatBytes } from '../parts/words.js';
import { formatPercent, MAX_SAMPLES, useUsage } from './use-usage.js';

/** An idle container's noise should not fill the chart. */
const MIN_CPU_SCALE = 10;

const orDash = (value: number | null | undefined, format: (value: number) => string): string =>
  value === null || value === undefined ? '–' : format(value);

/** A container's usage, for its details. */
export function UsageFigures({ container: { id, memoryLimitBytes } }: { container: Container }): ReactNode {
  const [ref, isOnScreen] = useOnScreen();
  const { data, error, reopen } = useUsage(isOnScreen ? [id] : []);
  const samples = data?.get(id) ?? [];
  const latest = samples.at(-1);
  const cpu = samples.flatMap(({ cpuPercent }) => cpuPercent ?? []);
  const memory = samples.flatMap(({ memoryBytes }) => memoryBytes ?? []);
  return (
    <div ref={ref}>
      <Failure error={error} onRetry={reopen} />
      {latest?.problem && <p className="muted">{latest.problem}</p>}
      {!error && !latest?.problem && (
        <div className="figures">
          <Figure name="CPU" value={orDash(latest?.cpuPercent, formatPercent)}>
            <Chart values={cpu} scale={Math.max(MIN_CPU_SCALE, ...cpu)} />
          </Figure>
          <Figure
            name={memoryLimitBytes ? `Memory, of ${formatBytes(memoryLimitBytes)}` : 'Memory'}
            value={orDash(latest?.memoryBytes, formatBytes)}
          >
            <Chart values={memory} scale={Math.max(memoryLimitBytes ?? 1, ...memory)} />
          </Figure>
          <Figure
            name="Received / sent"
            value={`${orDash(latest?.networkReceivedBytes, formatBytes)} / ${orDash(latest?.networkSentBytes, formatBytes)}`}
          />
          <Figure name="Processes" value={orDash(latest?.processes, String)} />
        </div>
      )}
    </div>
  );
}

function Figure({ name, value, children }: { name: string; value: string; children?: ReactNode }): ReactNode {
  return (
    <div className="figure">
      <small className="muted">{name}</small> <strong>{value}</strong>
      {children}
    </div>
  );
}

/** The newest value is at the right edge, and `scale` at the top. */
function Chart({ values, scale }: { values: readonly number[]; scale: number }): ReactNode {
  const first = MAX_SAMPLES - values.length;
  const points = values.map((value, index) => `${first + index},${1 - value / scale}`);
  return (
    <svg viewBox={`0 0 ${MAX_SAMPLES - 1} 1`} preserveAspectRatio="none" aria-hidden>
      <polyline points={points.join(' ')} />
    </svg>
  );
}
