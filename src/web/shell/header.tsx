import { Braces, LogOut, SunMoon } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { useIsAdmin, useSession } from '../api/session.js';
import { savedToken, signOut } from '../api/token.js';
import icon from '../icon.svg';
import { useUrlState, useOpenView, useViewLink, VIEWS, type View } from '../parts/url-state.js';
import { Badge } from '../parts/status.js';
import { switchTheme } from './theme.js';

const TITLES: Readonly<Record<View, string>> = {
  topology: 'Topology',
  containers: 'Containers',
  logs: 'Logs',
  events: 'Events',
  where: 'Where can I run',
  snapshots: 'Snapshots',
};

/** A narrow window shows only the first word. */
function ViewTitle({ view }: { view: View }): ReactNode {
  const [first = ''] = TITLES[view].split(' ');
  return (
    <>
      {first}
      <span className="abridged">{TITLES[view].slice(first.length)}</span>
    </>
  );
}

export function Header(): ReactNode {
  const [{ view }] = useUrlState();
  const [openView, linkTo] = [useOpenView(), useViewLink()];
  const isLive = useSession(
    ({ status, isSilent, databaseProblem }) => status === 'live' && !isSilent && !databaseProblem,
  );
  const isAdmin = useIsAdmin();
  const open = (event: MouseEvent, next: View): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openView(next);
  };
  return (
    <header className="top">
      <title>{`${TITLES[view]} · Portolan`}</title>
      <h1>
        <img src={icon} alt="" />
        <span className="abridged">Portolan</span>
      </h1>
      <nav aria-label="Views">
        {VIEWS.map((each) => (
          <a
            key={each}
            href={linkTo(each)}
            aria-current={each === view ? 'page' : undefined}
            onClick={(event) => open(event, each)}
          >
            <ViewTitle view={each} />
          </a>
        ))}
      </nav>
      <div className="tools">
        {!isAdmin && <span className="tag">read only</span>}
        <output aria-label="Connection">
          <Badge tone={isLive ? 'good' : 'warning'} word={isLive ? 'live' : 'not live'} />
        </output>
        {/* A new tab that keeps its opener inherits sessionStorage, and so this tab's token. */}
        <a href="graphql" target="_blank" rel="opener" title="GraphiQL">
          <Braces aria-hidden />
          <span className="abridged">GraphiQL</span>
        </a>
        <button type="button" className="icon" title="Switch between light and dark" onClick={switchTheme}>
          <SunMoon aria-hidden />
        </button>
        {savedToken() && (
          <button type="button" className="icon" title="Sign out" onClick={signOut}>
            <LogOut aria-hidden />
          </button>
        )}
      </div>
    </header>
  );
}
