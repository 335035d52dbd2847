import { useMemo, type ReactNode } from 'react';
import { compareNames } from '../api/replica.js';
import { useGraph } from '../api/session.js';
import { useUrlState } from '../parts/url-state.js';
import { counted, runtimeName } from '../parts/words.js';
import { AttentionToggle } from '../problems/attention-toggle.js';
import { stateOf } from './filter.js';

type Choices = readonly (readonly [value: string, text: string])[];

const choicesOf = (values: readonly string[]): Choices =>
  [...new Set(values)].toSorted(compareNames).map((value) => [value, value]);

export function FilterBar({ shown }: { shown: number }): ReactNode {
  const { containers, runtimes } = useGraph();
  const [{ search }, set] = useUrlState();
  const states = useMemo(() => choicesOf(['running', 'stopped', ...containers.map(stateOf)]), [containers]);
  const projects = useMemo(() => choicesOf(containers.flatMap(({ group }) => group ?? [])), [containers]);
  return (
    <search className="bar">
      <input
        type="search"
        aria-label="Search"
        placeholder="Name, image, port, volume, network or id"
        value={search}
        onChange={({ target }) => void set({ search: target.value })}
      />
      <AttentionToggle />
      <Choice name="state" choices={states} />
      <Choice name="project" choices={projects} />
      <Choice name="runtime" choices={runtimes.map((each) => [each.id, runtimeName(each)])} />
      <output className="muted">
        {shown < containers.length && `${shown.toLocaleString('en')} of `}
        {counted(containers.length, 'container')}
      </output>
    </search>
  );
}

function Choice({ name, choices }: { name: 'state' | 'project' | 'runtime'; choices: Choices }): ReactNode {
  const [{ [name]: value }, set] = useUrlState();
  // An active filter stays listed even when no container has its value.
  const isListed = !value || choices.some(([each]) => each === value);
  return (
    <select aria-label={name} value={value} onChange={({ target }) => void set({ [name]: target.value })}>
      <option value="">Any {name}</option>
      {!isListed && <option>{value}</option>}
      {choices.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}
