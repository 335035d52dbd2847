import { useEffect, useId, useRef, type ReactNode } from 'react';

interface Props {
  readonly title: string;
  readonly onClose: () => void;
  /** The confirm button. Without one, the dialog only informs. */
  readonly action?: ReactNode;
  readonly isWide?: boolean;
  readonly children: ReactNode;
}

/** The browser keeps the focus inside, and closes it on Escape. */
export function Dialog({ title, onClose, action, isWide, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} className={isWide ? 'wide' : undefined} aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId}>{title}</h2>
      <div className="stack">{children}</div>
      <footer>
        <button type="button" onClick={() => dialog.current?.close()}>
          {action ? 'Cancel' : 'Close'}
        </button>
        {action}
      </footer>
    </dialog>
  );
}
