import { Search, X } from 'lucide-react';
import { useEffect, useId, useRef, useState, type KeyboardEvent } from 'react';
import { MAX_QUERY_LENGTH, search, type HitKind } from '../../shared/model/api/search';
import { groupBy } from '../../shared/model/lists';
import { searchWords } from '../../shared/model/search';
import { ActionError } from '../components/states';
import { useUncounted } from '../lib/activity';
import { usePages } from '../lib/api';
import { Hit, HIT_KINDS } from './search-hit';
import './search.css';

const TYPING_PAUSE_MS = 100;
/** Few enough that each kind has a place on the first screen. */
const FIRST_HITS = 5;
const HITS_OF_ONE_KIND = 40;

const showModal = (dialog: HTMLDialogElement | null) => dialog?.showModal();
const keepInView = (option: HTMLElement | null) => void option?.scrollIntoView({ block: 'nearest' });

/** Without `kind`, the first hits of each. */
function useHits(text: string, kind?: HitKind) {
  const [q, setQ] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setQ(text.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  const query = { q, kind, limit: kind ? HITS_OF_ONE_KIND : FIRST_HITS };
  const pages = usePages(search, { query }, { enabled: q !== '', keepPrevious: q !== '' });
  // Variants whose lists of cases differ can bring a case again on a later page.
  const hits = new Map(pages.data?.map((hit) => [JSON.stringify({ ...hit, message: undefined }), hit]));
  const isSettled = q === text.trim() && !pages.isPlaceholderData && !pages.isLoading;
  return { pages, groups: [...groupBy(hits.values(), (hit) => hit.kind)], words: searchWords(q), isSettled };
}

export function SearchDialog({ onClose }: { onClose(): void }) {
  const [text, setText] = useState('');
  const [only, setOnly] = useState<HitKind>();
  const [active, setActive] = useState(0);
  const [isEnterPending, setEnterPending] = useState(false);
  const { pages, groups, words, isSettled } = useHits(text, only);
  const list = useRef<HTMLDivElement>(null);
  const id = useId();
  const close = () => list.current?.closest('dialog')?.close();
  const options = () => list.current!.querySelectorAll<HTMLElement>('[role=option]');
  // The cursor does not say which kinds have more. Only a long search of cases ends a page before it is full.
  const mayHaveMore = (kind: HitKind, count: number) =>
    pages.hasNextPage && (only !== undefined || count >= FIRST_HITS || kind === 'case');

  // An Enter that follows the last letter at once means the answer to all that was typed.
  useEffect(() => {
    if (!isEnterPending || !isSettled) return;
    setEnterPending(false);
    options()[active]?.click();
  }, [isEnterPending, isSettled]);

  function ask(nextText: string, kind?: HitKind) {
    setText(nextText);
    setOnly(kind);
    setActive(0);
    setEnterPending(false);
  }

  function onKeyDown(event: KeyboardEvent) {
    const count = Math.max(options().length, 1);
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'ArrowDown') setActive((active + 1) % count);
    else if (event.key === 'ArrowUp') setActive((active + count - 1) % count);
    else if (event.key === 'Enter') setEnterPending(true);
    else return;
    event.preventDefault();
  }

  let optionCount = 0;
  function nextOption() {
    const at = optionCount++;
    const [ref, onPointerMove] = [at === active ? keepInView : undefined, () => setActive(at)];
    return { id: `${id}-${at}`, role: 'option', tabIndex: -1, 'aria-selected': at === active, ref, onPointerMove };
  }

  const hitCount = groups.reduce((sum, [, hits]) => sum + hits.length, 0);
  return (
    <dialog
      className="search-dialog"
      ref={showModal}
      aria-label="Search everything"
      onClose={onClose}
      onClick={({ target, currentTarget }) => target === currentTarget && close()}
    >
      <header>
        <Search className="muted" />
        <input
          role="combobox"
          aria-label="Search everything"
          aria-expanded={hitCount > 0}
          aria-controls={id}
          aria-activedescendant={hitCount > 0 ? `${id}-${active}` : undefined}
          placeholder="Module, case, failure, build or serial"
          autoCapitalize="off"
          autoComplete="off"
          spellCheck={false}
          maxLength={MAX_QUERY_LENGTH}
          value={text}
          onChange={(event) => ask(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <button className="icon-button" aria-label="Close" onClick={close}>
          <X />
        </button>
      </header>
      <div
        id={id}
        ref={list}
        role="listbox"
        aria-label="Results"
        aria-busy={!isSettled}
        hidden={hitCount === 0}
        onMouseDown={(event) => event.preventDefault()}
      >
        {groups.map(([kind, hits]) => (
          <div key={kind} role="group" aria-label={HIT_KINDS[kind].label}>
            <p aria-hidden>{HIT_KINDS[kind].label}</p>
            {hits.map((hit, at) => (
              <a key={at} {...nextOption()} href={HIT_KINDS[kind].pathOf(hit)} title={hit.name} onClick={close}>
                <Hit hit={hit} words={words} />
              </a>
            ))}
            {mayHaveMore(kind, hits.length) && (
              <div {...nextOption()} onClick={() => (only ? void pages.fetchNextPage() : setOnly(kind))}>
                Look for more
              </div>
            )}
          </div>
        ))}
      </div>
      <footer>
        <ActionError error={pages.error} />
        <span role="status">{!pages.error && <Status text={text} count={isSettled ? hitCount : undefined} />}</span>
        <span className="not-narrow" aria-hidden>
          <kbd>↑</kbd> <kbd>↓</kbd> move <kbd>Enter</kbd> open <kbd>Esc</kbd> close
        </span>
      </footer>
    </dialog>
  );
}

function Status({ text, count }: { text: string; count?: number }) {
  const isCounting = useUncounted();
  if (text.trim() === '') return 'Type any part of a name or of a failure’s message.';
  if (count === undefined) return 'Searching…';
  return `${count === 0 ? 'Nothing found' : `${count} shown`}.${isCounting ? ' New results wait to be counted.' : ''}`;
}
