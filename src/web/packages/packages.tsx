import { useQueryState } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { PackagesDocument } from '../api/generated.js';
import { useGraphQLQuery } from '../api/hooks.js';
import { Failure, Note, Waiting } from '../parts/notes.js';
import { ResourceLink } from '../parts/resource-link.js';
import { ShowMore } from '../parts/show-more.js';
import { Time } from '../parts/time.js';
import { counted } from '../parts/words.js';

const ROWS_AT_ONCE = 100;

export function Packages(): ReactNode {
  const [asked, ask] = useQueryState('package', { defaultValue: '', history: 'push' });
  /** Each press of the button searches again. */
  const [searches, setSearches] = useState(0);
  return (
    <div className="page">
      <header>
        <h2>Which containers have…</h2>
        <p className="muted">
          Name a package or the project that it is built from, perhaps with a range of versions.
        </p>
      </header>
      <form
        key={asked}
        className="bar"
        action={(form) => {
          void ask((form.get('package') as string).trim());
          setSearches(searches + 1);
        }}
      >
        <input
          name="package"
          aria-label="Package"
          placeholder="openssl<3.1"
          spellCheck={false}
          autoCapitalize="none"
          defaultValue={asked}
        />
        <button className="primary">Search</button>
      </form>
      {asked && <Results key={`${searches} ${asked}`} asked={asked} />}
    </div>
  );
}

function Results({ asked }: { asked: string }): ReactNode {
  const [, name = '', version] = /^([^\s<>=^~@]*)@?(.*)$/s.exec(asked) ?? [];
  const { data, error, dataUpdatedAt } = useGraphQLQuery(PackagesDocument, { name, version }, 'never');
  if (!data) return error ? <Failure error={error} /> : <Waiting>Reading the package databases…</Waiting>;
  const { matches, problems, searchedCount, installedCount, similarNames, unreadRuntimes } = data.packages;
  const found = new Set(matches.map(({ container }) => container.id)).size;
  return (
    <>
      <h3>
        Found in {found} of {counted(searchedCount, 'container')}{' '}
        <small className="muted">
          at <Time at={new Date(dataUpdatedAt).toISOString()} brief />
        </small>
      </h3>
      {installedCount === 0 && (
        <p className="muted">
          None has a package named {name}, in any version.
          {similarNames.length > 0 && ` Similar names: ${similarNames.join(', ')}.`}
        </p>
      )}
      {unreadRuntimes.map(({ id, displayName }) => (
        <Note key={id} tone="warning">
          {displayName} is not live, and may have more containers.
        </Note>
      ))}
      <Rows label="Matches">
        {matches.map(
          ({ container, ecosystem, packageName, version: installed, architecture, sourceName }, index) => (
            <li key={index} className="bar">
              <ResourceLink {...container} />
              <code>
                {packageName} {installed}
              </code>
              <span className="tag">{[ecosystem, architecture].filter(Boolean).join(' ')}</span>
              {sourceName && sourceName !== packageName && <span className="muted">from {sourceName}</span>}
            </li>
          ),
        )}
      </Rows>
      {problems.length > 0 && (
        <Note tone="warning">
          Not known for {counted(problems.length, 'container')}, which may have it too.
        </Note>
      )}
      <Rows label="Not known">
        {problems.map(({ container, reason }) => (
          <li key={container.id} className="bar">
            <ResourceLink {...container} /> <span className="muted">{reason}</span>
          </li>
        ))}
      </Rows>
    </>
  );
}

function Rows({ label, children }: { label: string; children: readonly ReactNode[] }): ReactNode {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  if (children.length === 0) return null;
  return (
    <>
      <ul className="card" aria-label={label}>
        {children.slice(0, shown)}
      </ul>
      {children.length > shown && (
        <ShowMore left={children.length - shown} onClick={() => setShown(shown + ROWS_AT_ONCE)} />
      )}
    </>
  );
}
