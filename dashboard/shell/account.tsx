import { pagePaths } from '../lib/paths';
import { useSession } from '../lib/session';

export function Account() {
  const session = useSession().data;
  if (!session?.caller || session.signIn === 'none') return null;
  return (
    <a className="account muted clip not-narrow" href={pagePaths.favorites()} title="Your settings">
      {session.caller.name}
    </a>
  );
}
