import { useMutation } from '@tanstack/react-query';
import { Download, X } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { onFirstClick } from '../lib/clicks';
import { downloadCsv, type CsvValue } from '../lib/csv';
import { formatCount } from '../lib/format';
import { ActionError } from './states';

export interface Tab {
  label: ReactNode;
  href: string;
  current: boolean;
  count?: number;
}

/** A ref for the current link of a row that scrolls sideways on a phone. Unlike `scrollIntoView`, it leaves the page still. */
export function centerInRow(link: HTMLElement | null): void {
  const row = link?.parentElement;
  if (!link || !row) return;
  const offset = link.getBoundingClientRect().left - row.getBoundingClientRect().left;
  row.scrollLeft += offset - (row.clientWidth - link.offsetWidth) / 2;
}

/** Views are links, so that each has an address. `pills` is for a choice inside a card. */
export function Tabs({ label, tabs, pills }: { label: string; tabs: Tab[]; pills?: boolean }) {
  return (
    <nav className={pills ? 'pills' : 'tabs'} aria-label={label}>
      {tabs.map((tab) => (
        <a
          key={tab.href}
          href={tab.href}
          ref={tab.current ? centerInRow : undefined}
          aria-current={tab.current ? 'page' : undefined}
        >
          {tab.label}
          {tab.count !== undefined && <span className="tab-count"> {formatCount(tab.count)}</span>}
        </a>
      ))}
    </nav>
  );
}

export interface SelectProps {
  label: string;
  value: string;
  options: readonly { value: string; label: string }[];
  onChange(value: string): void;
}

export function Select({ label, value, options, onChange }: SelectProps) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      <Options options={options} />
    </select>
  );
}

export function Options({ options }: Pick<SelectProps, 'options'>) {
  return options.map(({ value, label }) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

/** A labelled input of a form. */
export function Field({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  return (
    <label className="field">
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}

function showModal(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }) {
  const titleId = useId();
  return (
    <dialog ref={showModal} onClose={onClose} aria-labelledby={titleId}>
      <h2 id={titleId}>{title}</h2>
      {children}
      <form method="dialog" className="dialog-close">
        <button className="icon-button" aria-label="Close">
          <X />
        </button>
      </form>
    </dialog>
  );
}

/** `rows` starts with the headers. */
export function CsvButton({ name, rows }: { name: string; rows(): CsvValue[][] | Promise<CsvValue[][]> }) {
  const save = useMutation({ mutationFn: async () => downloadCsv(name, await rows()) });
  return (
    <>
      <ActionError error={save.error} />
      <button
        className="button"
        disabled={save.isPending}
        onClick={onFirstClick(() => save.mutate())}
        title={`Export ${name} as CSV`}
      >
        <Download />
        {save.isPending ? 'Exporting…' : 'CSV'}
      </button>
    </>
  );
}
