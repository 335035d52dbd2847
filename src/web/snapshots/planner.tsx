import { X } from 'lucide-react';
import { useId, useState, type ReactNode, type SubmitEvent } from 'react';
import {
  OpenSandboxDocument,
  PlanDocument,
  TakeSnapshotDocument,
  type SnapshotInput,
} from '../api/generated.js';
import { useGraphQLQuery } from '../api/hooks.js';
import { useGraph, useIsAdmin } from '../api/session.js';
import { useUrlState } from '../parts/url-state.js';
import { Check } from '../parts/check.js';
import { Failure, Waiting } from '../parts/notes.js';
import { Action } from '../parts/action.js';
import { useCoveredNames } from './names.js';
import { useStartOperation } from './operations.js';
import { PatternInput, patternsOf } from './pattern-input.js';
import { PlanRows } from './plan-rows.js';

const SUGGESTIONS = 20;

export function Planner(): ReactNode {
  const graph = useGraph();
  const isAdmin = useIsAdmin();
  const [{ keep }, set] = useUrlState();
  const [typed, setTyped] = useState('');
  const suggestions = useId();
  const containersNamed = (name: string) =>
    graph.containers.filter(({ displayName }) => displayName === name);
  const add = (event: SubmitEvent): void => {
    event.preventDefault();
    // The server resolves any other ref, and reports an ambiguous name.
    const [only, another] = containersNamed(typed.trim());
    void set({ keep: [...new Set([...keep, only && !another ? only.id : typed.trim()])].filter(Boolean) });
    setTyped('');
  };
  const projects = graph.containers.flatMap(({ group }) => group ?? []);
  const names = [...new Set([...projects, ...graph.containers.map(({ displayName }) => displayName)])].filter(
    (name) => name.toLowerCase().includes(typed.trim().toLowerCase()),
  );

  return (
    <section className="card padded stack" aria-label="Plan">
      <h3>{isAdmin ? 'New snapshot or sandbox' : 'What a snapshot would keep'}</h3>
      <form className="bar" onSubmit={add}>
        <input
          aria-label="What to keep"
          placeholder="A container, Compose project, pod, volume or registered directory"
          list={suggestions}
          spellCheck={false}
          autoCapitalize="none"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <datalist id={suggestions}>
          {names.slice(0, SUGGESTIONS).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </datalist>
        <button>Add</button>
      </form>
      {keep.length > 0 && (
        <>
          <div className="bar">
            {keep.map((ref) => (
              <button
                key={ref}
                type="button"
                className="chip"
                title="Leave it out"
                onClick={() => void set({ keep: keep.filter((each) => each !== ref) })}
              >
                {graph.get(ref)?.displayName ?? ref} <X aria-hidden />
              </button>
            ))}
          </div>
          <Plan resources={keep} onStarted={() => void set({ keep: null })} />
        </>
      )}
    </section>
  );
}

function Plan({ resources, onStarted }: { resources: string[]; onStarted: () => void }): ReactNode {
  const isAdmin = useIsAdmin();
  const [includeMounts, setIncludeMounts] = useState(true);
  const [memory, setMemory] = useState(false);
  const [label, setLabel] = useState('');
  const [patterns, setPatterns] = useState('');
  const [accepted, setAccepted] = useState<string>();
  const { data, error, refetch, isFetching } = useGraphQLQuery(
    PlanDocument,
    { input: { resources, includeMounts, memory } },
    'never',
  );
  const { domains = [], warnings = [] } = data?.sandboxPlan ?? {};
  const names = useCoveredNames(domains);
  const take = useStartOperation(TakeSnapshotDocument, `Take a snapshot of ${names}`, onStarted);
  const open = useStartOperation(OpenSandboxDocument, `Open a sandbox of ${names}`, onStarted);
  const exclude = patternsOf(patterns);
  const input: SnapshotInput = { resources, includeMounts, memory, exclude, label: label.trim() || null };
  // Consent covers only the warnings that were shown, so the plan is fetched again on click.
  const warningsKey = JSON.stringify(warnings);
  const isBusy = isFetching || take.isPending || open.isPending;
  const openSandbox = async (): Promise<void> => {
    const fresh = await refetch();
    if (fresh.isSuccess)
      open.mutate({ input, allowUncovered: accepted === JSON.stringify(fresh.data.sandboxPlan.warnings) });
  };

  return (
    <>
      <Check checked={includeMounts} onChange={setIncludeMounts}>
        With the volumes and registered directories that are mounted
      </Check>
      <Check checked={memory} onChange={setMemory}>
        With the running processes, where the engine can checkpoint them
      </Check>
      <Failure error={error} />
      {!data && !error && <Waiting>Planning…</Waiting>}
      {data && !error && (
        <>
          <PlanRows plan={data.sandboxPlan} onRegistered={refetch} />
          {isAdmin && warnings.some(({ code }) => code !== 'SHARED_STORAGE') && (
            <Check
              checked={accepted === warningsKey}
              onChange={(checked) => setAccepted(checked ? warningsKey : undefined)}
            >
              Open a sandbox although a rollback would not bring everything back
            </Check>
          )}
          {isAdmin && (
            <PatternInput
              purpose="Exclude from volumes and directories"
              text={patterns}
              onChange={setPatterns}
            />
          )}
          {isAdmin && (
            <div className="bar">
              <input
                aria-label="Label"
                placeholder="A label (optional)"
                value={label}
                onChange={({ target }) => setLabel(target.value)}
              />
              <Action variant="primary" disabled={isBusy} onClick={() => take.mutate({ input })}>
                Take a snapshot
              </Action>
              <Action disabled={isBusy} onClick={() => void openSandbox()}>
                Open a sandbox
              </Action>
            </div>
          )}
          <Failure error={take.error ?? open.error} />
        </>
      )}
    </>
  );
}
