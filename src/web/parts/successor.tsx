import type { ReactNode } from 'react';
import { SuccessorDocument } from '../api/generated.js';
import { useGraphQLQuery } from '../api/hooks.js';
import { Failure, Note } from './notes.js';

interface Props {
  /** Of a resource that no longer exists. */
  readonly id: string;
  readonly onOpen: (successorId: string) => void;
  readonly otherwise: string;
}

/** Leads to the container that has taken a removed one's place, as soon as there is one. */
export function SuccessorNote({ id, onOpen, otherwise }: Props): ReactNode {
  const { data, error } = useGraphQLQuery(SuccessorDocument, { id }, 'graph');
  if (!data) return <Failure error={error} />;
  const { successor } = data;
  return (
    <Note tone="info">
      {successor ? (
        <>
          This container was re-created.{' '}
          <button type="button" className="link" onClick={() => onOpen(successor.id)}>
            <span>Go to the new {successor.displayName}</span>
          </button>
        </>
      ) : (
        otherwise
      )}
    </Note>
  );
}
