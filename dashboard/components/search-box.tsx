import { Search } from 'lucide-react';
import { useEffect, useId, useRef, useState, type KeyboardEvent } from 'react';

/** Long enough to skip most keys of a word, and too short to feel. */
const TYPING_PAUSE_MS = 120;

export interface Completion {
  label: string;
  /** The whole text of the box once it is chosen. */
  text: string;
}

export interface SearchBoxProps {
  label: string;
  placeholder?: string;
  value: string;
  onChange(value: string): void;
  complete?(text: string): Completion[];
}

/** Reports its text after a pause in typing. `/` moves to it from anywhere on the page. */
export function SearchBox({ label, placeholder = label, value, onChange, complete }: SearchBoxProps) {
  const [draft, setDraft] = useState<string>();
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const input = useSlashKey();
  const listId = useId();
  const text = draft ?? value;
  const completions = isOpen && complete ? complete(text) : [];

  function report() {
    if (draft !== undefined) onChange(draft);
    setDraft(undefined);
  }

  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(report, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  function type(next: string) {
    setDraft(next);
    setActive(-1);
    setOpen(true);
  }

  function onKeyDown(event: KeyboardEvent) {
    const count = completions.length;
    if (count === 0) return;
    if (event.key === 'ArrowDown') setActive((active + 1) % count);
    else if (event.key === 'ArrowUp') setActive(active <= 0 ? count - 1 : active - 1);
    else if (event.key === 'Enter' && completions[active]) type(completions[active].text);
    else if (event.key === 'Enter' || event.key === 'Escape') setOpen(false);
    else return;
    event.preventDefault();
  }

  const combobox = complete && {
    role: 'combobox',
    'aria-expanded': completions.length > 0,
    'aria-controls': listId,
    'aria-activedescendant': completions[active] && `${listId}-${active}`,
  };
  return (
    <div className="search-box">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={placeholder}
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={(event) => type(event.target.value)}
        onFocus={() => setOpen(true)}
        onBlur={() => {
          // A button that is pressed within the pause, such as CSV, must act on what was typed.
          report();
          setOpen(false);
        }}
        onKeyDown={onKeyDown}
        {...combobox}
      />
      {text === '' && (
        <kbd className="not-narrow" aria-hidden>
          /
        </kbd>
      )}
      {completions.length > 0 && (
        <ul id={listId} role="listbox" aria-label="Completions" onMouseDown={(event) => event.preventDefault()}>
          {completions.map((completion, at) => (
            <li
              key={at}
              id={`${listId}-${at}`}
              role="option"
              aria-selected={at === active}
              onClick={() => type(completion.text)}
            >
              {completion.label}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function useSlashKey() {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function focus(event: globalThis.KeyboardEvent) {
      if (event.key !== '/' || (event.target as Element).closest('input, textarea, select, dialog')) return;
      event.preventDefault();
      input.current?.focus();
    }
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, []);
  return input;
}
