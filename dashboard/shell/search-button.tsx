import { Search } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useSession } from '../lib/session';
import { SearchDialog } from './search-dialog';

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

function opensSearch({ key, ctrlKey, metaKey, shiftKey, altKey, target }: KeyboardEvent): boolean {
  if (key.toLowerCase() === 'k') return (IS_APPLE ? metaKey : ctrlKey) && !shiftKey && !altKey;
  // A page's own box comes first.
  return (
    key === '/' && !(target as Element).closest('input, textarea, select') && !document.querySelector('.search-box')
  );
}

export function SearchButton() {
  const [isOpen, setOpen] = useState(false);
  const session = useSession().data;
  const isOffered = !session || Boolean(session.caller);
  useEffect(() => {
    function open(event: KeyboardEvent) {
      // A browser that fills in a form sends events without a key.
      if (!isOffered || !event.key || !opensSearch(event) || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      setOpen(true);
    }
    addEventListener('keydown', open);
    return () => removeEventListener('keydown', open);
  }, [isOffered]);
  if (!isOffered) return null;
  return (
    <>
      <button
        className="button search-button"
        aria-label="Search everything"
        aria-haspopup="dialog"
        aria-keyshortcuts={IS_APPLE ? 'Meta+K' : 'Control+K'}
        onClick={() => setOpen(true)}
      >
        <Search />
        <span>Search everything</span>
        <kbd aria-hidden data-keys={IS_APPLE ? '⌘K' : 'Ctrl K'} />
      </button>
      {isOpen && <SearchDialog onClose={() => setOpen(false)} />}
    </>
  );
}
