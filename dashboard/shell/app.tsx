import { Component, Suspense, useEffect, useRef, type ReactNode } from 'react';
import { Page } from '../components/page';
import { Empty, Failure, Loading } from '../components/states';
import { useFollowing } from '../lib/activity';
import { followLink, usePath } from '../lib/location';
import { pagePaths } from '../lib/paths';
import { findPage } from './route';
import { routes } from './routes';
import { TopBar } from './top-bar';

export function App() {
  useFollowing();
  const pathname = usePath();
  const found = findPage(routes, pathname);
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(pathname);
  useEffect(() => {
    // A screen reader learns of the new page from the move of focus.
    if (shownPath.current !== pathname) main.current?.focus({ preventScroll: true });
    shownPath.current = pathname;
  }, [pathname]);
  return (
    <div onClick={followLink}>
      <a className="skip-link" href="#main">
        Skip to the content
      </a>
      <TopBar />
      <main id="main" ref={main} tabIndex={-1}>
        <Boundary key={pathname}>
          <Suspense fallback={<Loading />}>{found ? <found.Page {...found.params} /> : <NoSuchPage />}</Suspense>
        </Boundary>
      </main>
    </div>
  );
}

function NoSuchPage() {
  return (
    <Page title="Page not found">
      <Empty title="There is no page at this address">
        <a href={pagePaths.home()}>Go to the modules</a>
      </Empty>
    </Page>
  );
}

/** The usual cause is a page's script that an upgrade of the server has replaced, so it offers a reload. */
class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
