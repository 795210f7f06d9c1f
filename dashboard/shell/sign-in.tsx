import type { Query } from '@tanstack/react-query';

import { getSession, signIn, type SignInMethod } from '../../shared/model/api/access';
import { Problem } from '../../shared/model/errors';
import { Field } from '../components/controls';
import { Form, type Fields } from '../components/form';
import { Card, Page } from '../components/page';

import { call, queryClient } from '../lib/api';
import { useSession } from '../lib/session';
import type { PageRoute } from './route';
import './sign-in.css';

const isRefusal = (error: unknown) => error instanceof Problem && error.status === 401;
const isOfSession = ({ queryKey }: Query) => queryKey.includes(getSession.path);

// A session can end under a page that hangs on a wall. The first refusal has it looked at again.
queryClient.getQueryCache().subscribe((event) => {
  if (event.type !== 'updated' || event.action.type !== 'error' || !isRefusal(event.action.error)) return;
  if (!isOfSession(event.query))
    void queryClient.invalidateQueries({ predicate: isOfSession }, { cancelRefetch: false });
  // Only IAP refuses the session's own route, and it renews a session when a page is loaded. A page that has never had
  // a session stays, or it would reload for ever.
  else if (event.query.state.data) location.reload();
});

/**
 * Shows the sign-in form in place of a page, at the page's own address, so that a link still leads where it should.
 * The page does not wait to hear that the caller is signed in.
 */
export function behindSignIn({ Page, ...route }: PageRoute): PageRoute {
  function Gate(params: Record<string, string>) {
    const { data: session, error } = useSession();
    if (isRefusal(error)) return <SignIn method="iap" />;
    return session && !session.caller ? <SignIn method={session.signIn} /> : <Page {...params} />;
  }
  return { ...route, Page: Gate };
}

function SignIn({ method }: { method: SignInMethod }) {
  return (
    <div className="sign-in">
      <Page title="Sign in">
        <Card>
          {method === 'iap' ? (
            <p>
              People sign in here through Google.{' '}
              <a href={location.href} data-reload>
                Load the page again
              </a>
              , or ask an administrator for the dashboard's address behind Identity-Aware Proxy.
            </p>
          ) : (
            <TokenForm />
          )}
        </Card>
      </Page>
    </div>
  );
}

/** Loads the page again, so that nothing that was read for someone else stays. The form is busy until then. */
async function signInWith({ token = '' }: Fields): Promise<never> {
  await call(signIn, { body: { token } });
  return new Promise(() => location.reload());
}

function TokenForm() {
  return (
    <Form verb="Sign in" send={signInWith}>
      <Field label="Personal token" hint="An administrator of this dashboard can create one for you.">
        <input name="token" type="password" placeholder="vts_…" autoComplete="current-password" required autoFocus />
      </Field>
    </Form>
  );
}
