import { useState, type ReactNode, type SubmitEvent } from 'react';
import { ExecutablesDocument, WhichDocument, type CommandFragment } from '../api/generated.js';
import { useGraphQLQuery, usePages } from '../api/hooks.js';
import { ResourceLink } from '../parts/resource-link.js';
import { Failure, Waiting } from '../parts/notes.js';
import { PagedList } from '../parts/paged-list.js';

export function Executables({ containerId }: { containerId: string }): ReactNode {
  const [typed, setTyped] = useState('');
  const [asked, setAsked] = useState({ command: '', round: 0 });
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    setAsked({ command: typed.trim(), round: asked.round + 1 });
  };
  return (
    <>
      <form className="bar" onSubmit={submit}>
        <input
          aria-label="Command"
          placeholder="A command, such as git"
          spellCheck={false}
          autoCapitalize="none"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <button>Find</button>
      </form>
      {asked.command ? (
        <CommandLookup key={asked.round} containerId={containerId} command={asked.command} />
      ) : (
        <ExecutableList containerId={containerId} />
      )}
    </>
  );
}

function CommandLookup({ containerId, command }: { containerId: string; command: string }): ReactNode {
  const { data, error, isFetching } = useGraphQLQuery(WhichDocument, { ref: containerId, command }, 'never');
  const found = data?.container?.execEnv.which;
  if (error) return <Failure error={error} />;
  if (!data || isFetching) return <Waiting>Looking…</Waiting>;
  return found ? (
    <ul className="rows">{lineOf(found)}</ul>
  ) : (
    <p className="muted">There is no {command} on its PATH.</p>
  );
}

function ExecutableList({ containerId }: { containerId: string }): ReactNode {
  const pages = usePages(
    ExecutablesDocument,
    { ref: containerId },
    'never',
    ({ container }) => container?.execEnv.executables,
  );
  return (
    <PagedList pages={pages} waiting="Reading its PATH…" none="Its PATH holds no command.">
      {lineOf}
    </PagedList>
  );
}

function lineOf({ id, path, version, shadowed }: CommandFragment): ReactNode {
  return (
    <li key={id}>
      <ResourceLink id={id} type="EXECUTABLE" displayName={path} />
      <span className="muted">{version}</span>
      {shadowed && <span className="tag">shadowed</span>}
    </li>
  );
}
