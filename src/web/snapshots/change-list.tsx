// The changes of one domain. A directory opens to its changes, and a file to its patch.
import { ChevronDown, ChevronRight } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { ChangeKind } from '../api/generated.js';
import { useIsAdmin } from '../api/session.js';
import { ShowMore } from '../parts/show-more.js';
import { rowsOf, type ChangeNode, type ChangeRow } from './change-tree.js';
import { PartCheckbox } from './part-checkbox.js';
import { Patch, type Comparison } from './patch.js';
import type { Selection } from './selection.js';

const ROWS_AT_ONCE = 50;
const KINDS: readonly ChangeKind[] = ['ADDED', 'UPDATED', 'REMOVED'];
export const WORDS: Readonly<Record<ChangeKind, string>> = {
  ADDED: 'added',
  UPDATED: 'changed',
  REMOVED: 'removed',
};

interface Props {
  readonly comparison: Comparison;
  readonly selection: Selection | undefined;
  /** Given while there are more pages, which a large directory may fill. */
  readonly onHide: ((directory: string) => void) | undefined;
  /** The start of each path that the enclosing row shows already. */
  readonly prefix?: string;
}

export function ChangeList({ nodes, ...props }: Props & { nodes: readonly ChangeNode[] }): ReactNode {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const rows = useMemo(() => rowsOf(nodes), [nodes]);
  return (
    <ul className="changes">
      {rows.slice(0, shown).map((row) => (
        <ChangeItem key={row.node.path} {...row} {...props} />
      ))}
      {rows.length > shown && (
        <li>
          <ShowMore left={rows.length - shown} onClick={() => setShown(shown + ROWS_AT_ONCE)} />
        </li>
      )}
    </ul>
  );
}

function ChangeItem({ node, isGroup, prefix = '', ...props }: Props & ChangeRow): ReactNode {
  const { path, change, children, counts } = node;
  const { comparison, selection, onHide } = props;
  const [isOpen, setOpen] = useState(false);
  const isAdmin = useIsAdmin();
  const isDirectory = isGroup || !!change?.isDirectory;
  const name = <code>{`${path.slice(prefix.length)}${isDirectory ? '/' : ''}`}</code>;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  // The root's row is about its own attributes. The domain's checkbox restores them.
  const isRoot = path === '.' || path === '/';

  return (
    <li>
      <div className="change">
        {selection && isRoot ? (
          <input type="checkbox" className="placeholder" />
        ) : (
          <PartCheckbox
            part={{ boundaryId: comparison.boundaryId, path }}
            name={path}
            selection={selection}
          />
        )}
        {isGroup || (isAdmin && !isDirectory) ? (
          <button type="button" className="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <Chevron aria-hidden />
            {name}
          </button>
        ) : (
          <span className="unopenable">{name}</span>
        )}
        <span className="kinds">
          {isGroup && onHide && (
            <button type="button" className="link" aria-label={`Hide ${path}`} onClick={() => onHide(path)}>
              Hide
            </button>
          )}
          {KINDS.filter((kind) => (isGroup ? counts[kind] > 0 : kind === change?.kind)).map((kind) => (
            <span key={kind} className={WORDS[kind]}>
              {isGroup && `${counts[kind].toLocaleString('en')} `}
              {WORDS[kind]}
            </span>
          ))}
        </span>
      </div>
      {isOpen && (
        <div className="nested">
          {isGroup ? (
            <ChangeList nodes={children} prefix={`${path}/`} {...props} />
          ) : (
            <Patch comparison={comparison} path={path} />
          )}
        </div>
      )}
    </li>
  );
}
