import { ChevronDown } from 'lucide-react';
import { useEffect, useRef, type KeyboardEvent } from 'react';
import { useMenu } from './routes';

export function MoreMenu() {
  const links = useMenu('more');
  const menu = useRef<HTMLDetailsElement>(null);
  const close = () => menu.current?.removeAttribute('open');
  useEffect(() => {
    const closeFromOutside = ({ target }: Event) => menu.current?.contains(target as Node) || close();
    const listening = new AbortController();
    for (const type of ['pointerdown', 'keyup']) addEventListener(type, closeFromOutside, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  function onKeyDown({ key }: KeyboardEvent) {
    if (key !== 'Escape') return;
    close();
    menu.current?.querySelector('summary')?.focus();
  }
  return (
    <details className="more-menu" ref={menu} onKeyDown={onKeyDown}>
      <summary>
        More
        <ChevronDown />
      </summary>
      <div onClick={close}>
        {links.map(({ label, hint, href, current }) => (
          <a key={href} href={href} aria-current={current ? 'page' : undefined}>
            {label} <small>{hint}</small>
          </a>
        ))}
      </div>
    </details>
  );
}
