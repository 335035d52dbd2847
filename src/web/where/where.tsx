import { Terminal } from 'lucide-react';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import { ServersDocument, type ContainerState } from '../api/generated.js';
import { useGraphQLQuery } from '../api/hooks.js';
import { useUrlState } from '../parts/url-state.js';
import { Check } from '../parts/check.js';
import { EmptyState } from '../parts/notes.js';
import { Places } from './places.js';
import { parseRequirements } from './requirements.js';
import './where.css';

const READABLE: ContainerState[] = ['RUNNING', 'PAUSED', 'STOPPED', 'CREATED', 'RESTARTING', 'UNKNOWN'];
const EXAMPLES = ['node>=18', 'python3>=3.10 git', 'sh'];

export function Where(): ReactNode {
  const [{ needs, sees, host, stopped }, set] = useUrlState();
  const requirements = parseRequirements(needs);
  const filter = {
    includeHosts: true,
    includeUnsatisfied: true,
    containers: stopped ? { states: READABLE } : null,
    sees: sees ? { path: sees, host: host || null } : null,
  };
  return (
    <div className="page">
      <header>
        <h2>Where can I run…</h2>
        <p className="muted">Name the commands that you need, each perhaps with a range of versions.</p>
      </header>
      <RequirementsForm />
      {requirements.length > 0 ? (
        <Places key={JSON.stringify([needs, filter])} variables={{ requirements, filter }} />
      ) : (
        <EmptyState icon={Terminal} title="Try one of these">
          <div className="bar">
            {EXAMPLES.map((example) => (
              <button
                key={example}
                type="button"
                onClick={() => void set({ needs: example }, { history: 'push' })}
              >
                {example}
              </button>
            ))}
          </div>
        </EmptyState>
      )}
    </div>
  );
}

function RequirementsForm(): ReactNode {
  const [{ needs, sees, stopped }, set] = useUrlState();
  const asked = JSON.stringify([needs, sees]);
  // The typed text is reset when the URL changes, such as on back navigation.
  const [typed, setTyped] = useState({ asked, needs, sees });
  if (typed.asked !== asked) setTyped({ asked, needs, sees });
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    void set({ needs: typed.needs.trim(), sees: typed.sees.trim() }, { history: 'push' });
  };
  return (
    <form className="stack" onSubmit={submit}>
      <div className="bar">
        <input
          aria-label="Requirements"
          placeholder="node>=18 git"
          spellCheck={false}
          autoCapitalize="none"
          value={typed.needs}
          onChange={({ target }) => setTyped({ ...typed, needs: target.value })}
        />
        <input
          aria-label="Host directory"
          placeholder="A host directory that it must see (optional)"
          spellCheck={false}
          autoCapitalize="none"
          value={typed.sees}
          onChange={({ target }) => setTyped({ ...typed, sees: target.value })}
        />
        <HostChoice />
        <button className="primary">Search</button>
      </div>
      <Check checked={stopped} onChange={(checked) => void set({ stopped: checked })}>
        Also look in containers that do not run
      </Check>
    </form>
  );
}

/** Where the servers are on several hosts, a directory needs its host. */
function HostChoice(): ReactNode {
  const [{ host }, set] = useUrlState();
  const servers = useGraphQLQuery(ServersDocument, {}, 'never').data?.servers ?? [];
  const hosts = [...new Set([...servers.map((each) => each.host), host].filter(Boolean))].toSorted();
  if (hosts.length < 2 && !host) return null;
  return (
    <select aria-label="Its host" value={host} onChange={({ target }) => void set({ host: target.value })}>
      <option value="">Its host</option>
      {hosts.map((each) => (
        <option key={each}>{each}</option>
      ))}
    </select>
  );
}
