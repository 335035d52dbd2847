import bytes from 'bytes';
import type { ReactNode } from 'react';
import { Time } from '../parts/time.js';
import { textOf, wordsOf } from '../parts/words.js';

const isEmpty = (value: unknown): boolean =>
  value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);

/** Every CRI runtime has that type. The runtime, which is shown too, has the real name. */
const isCriType = (name: string, value: unknown): boolean => name === 'engine_type' && value === 'cri-o';

export function Properties({ values }: { values: Readonly<Record<string, unknown>> }): ReactNode {
  return (
    <dl>
      {Object.entries(values)
        .filter(([name, value]) => !isEmpty(value) && !isCriType(name, value))
        .map(([name, value]) => (
          <div key={name} className={typeof value === 'object' ? 'long' : undefined}>
            <dt>{wordsOf(name.replace(/_(bytes|at)$/, ''))}</dt>
            <dd>
              <Value name={name} value={value} />
            </dd>
          </div>
        ))}
    </dl>
  );
}

function Value({ name, value }: { name: string; value: unknown }): ReactNode {
  if (typeof value === 'number' && name.endsWith('_bytes')) return bytes(value, { unitSeparator: ' ' });
  if (typeof value === 'string' && name.endsWith('_at')) return <Time at={value} />;
  if (typeof value === 'string' && /(^|_)(id|hash|digest)$/.test(name)) return <code>{value}</code>;
  if (typeof value !== 'object' || value === null) return textOf(value);
  return <ValueLines value={value} />;
}

/** A line for each item of a list, or each key of a map. */
export function ValueLines({ value }: { value: object }): ReactNode {
  const lines = Array.isArray(value)
    ? value.map(textOf)
    : Object.entries(value).map(([key, each]) =>
        each === null ? `${key} (withheld)` : `${key}=${String(each)}`,
      );
  return lines.map((line, index) => <code key={index}>{line}</code>);
}
