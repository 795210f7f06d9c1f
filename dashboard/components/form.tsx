import { useMutation } from '@tanstack/react-query';
import { useRef, useState, type FormEvent, type ReactNode } from 'react';
import { refreshAll } from '../lib/api';
import { onFirstClick } from '../lib/clicks';
import { describeFaults, InvalidFields } from '../lib/field-faults';
import { explain, Notice } from './states';

/** By the inputs' names. An input that is empty, or a box that is not ticked, is absent. */
export type Fields = Record<string, string | undefined>;

export interface FormProps<Result> {
  /** On the button that submits it. Without one, the form can only be read. */
  verb: string | undefined;
  /** Makes the call. Name each input as the request names its field, so that a fault is told by the input's label. */
  send(fields: Fields): Promise<Result>;
  /** Runs once the page has read its data again. */
  onDone?(result: Result, form: HTMLFormElement): void;
  /** Shown after a success until the next change, for a form that stays open. */
  doneText?: string;
  /** For a form that is not the page's main action. */
  quiet?: boolean;
  className?: string;
  children: ReactNode;
}

/** A form that changes something. It sends once however often it is submitted, and tells faults in its own words. */
export function Form<Result>({
  verb,
  send,
  onDone,
  doneText,
  quiet,
  className = 'stack',
  children,
}: FormProps<Result>) {
  // React hears that the call is under way only after a second submit could have come.
  const isSending = useRef(false);
  const [fault, setFault] = useState<string>();
  const action = useMutation({
    async mutationFn(form: HTMLFormElement) {
      const filled = [...new FormData(form)].filter(([, value]) => value !== '');
      const result = await send(Object.fromEntries(filled) as Fields);
      await refreshAll();
      onDone?.(result, form);
    },
    onError: (error, form) => setFault(pointOut(error, form)),
    onSettled: () => (isSending.current = false),
  });

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (isSending.current) return;
    isSending.current = true;
    setFault(undefined);
    action.mutate(event.currentTarget);
  }

  return (
    <form className={className} method="post" onSubmit={submit} onChange={() => action.isSuccess && action.reset()}>
      {children}
      {fault && <Notice tone="bad">{fault}</Notice>}
      {doneText && action.isSuccess && <Notice tone="good">{doneText}</Notice>}
      {verb && (
        <button className={quiet ? 'button' : 'button primary'} disabled={action.isPending} onClick={onFirstClick()}>
          {verb}
        </button>
      )}
    </form>
  );
}

/** Says what is wrong, and moves to the first input at fault. */
function pointOut(error: Error, form: HTMLFormElement): string {
  if (!(error instanceof InvalidFields)) return explain(error);
  const inputOf = (field = '') => form.querySelector<HTMLElement>(`[name="${CSS.escape(field)}"]`);
  inputOf(error.faults[0]?.field)?.focus();
  return describeFaults(error.faults, (field) => {
    const input = inputOf(field);
    return input?.ariaLabel ?? input?.closest('.field')?.firstElementChild?.textContent ?? undefined;
  });
}

/** The entries of a text area that holds one a line. */
export function linesOf(text = ''): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}
