import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { refreshAll } from '../lib/api';
import { onFirstClick } from '../lib/clicks';
import { Dialog } from './controls';
import { ActionError } from './states';

export interface ConfirmButtonProps {
  /** On this button, and on the one that confirms. */
  verb: string;
  /** What it acts on. */
  subject: string;
  act(): Promise<unknown>;
  /** What will happen. */
  children: ReactNode;
}

/** For what cannot be undone. */
export function ConfirmButton({ verb, subject, act, children }: ConfirmButtonProps) {
  const [isOpen, setOpen] = useState(false);
  const action = useMutation({ mutationFn: act, onSuccess: () => refreshAll().then(close) });
  function close() {
    setOpen(false);
    action.reset();
  }
  return (
    <>
      <button className="button danger" aria-label={`${verb} ${subject}`} onClick={() => setOpen(true)}>
        {verb}
      </button>
      {isOpen && (
        <Dialog title={`${verb} ${subject}?`} onClose={close}>
          <div className="stack">
            <p>{children}</p>
            <ActionError error={action.error} />
            <div className="card-tools">
              <button className="button" onClick={close}>
                Cancel
              </button>
              <button
                className="button danger"
                disabled={action.isPending}
                onClick={onFirstClick(() => action.mutate())}
              >
                {verb}
              </button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
