import type { Query } from '@tanstack/react-query';
import { useEffect } from 'react';
import {
  beginSignIn,
  getSession,
  signIn,
  type Session,
  type SignInError,
  type SignInMethod,
} from '../../shared/model/api/access';
import { Problem } from '../../shared/model/errors';
import { Field } from '../components/controls';
import { Form, type Fields } from '../components/form';
import { Card, Page } from '../components/page';
import { SignOutButton } from '../components/sign-out-button';
import { Loading, Notice } from '../components/states';
import { call, queryClient } from '../lib/api';
import { useChoice, withParams } from '../lib/location';
import { apiPath } from '../lib/paths';
import { useSession } from '../lib/session';
import type { PageRoute } from './route';
import './sign-in.css';

const isRefusal = (error: unknown) => error instanceof Problem && [401, 403].includes(error.status);
const isOfSession = ({ queryKey }: Query) => queryKey.includes(getSession.path);

// A session or a role can end under a page that hangs on a wall. The first refusal has it looked at again.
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
    if (session?.visitor) return <NoRole visitor={session.visitor} method={session.signIn} />;
    return session && !session.caller ? (
      <SignIn method={session.signIn} hasEnded={session.hasEnded} />
    ) : (
      <Page {...params} />
    );
  }
  return { ...route, Page: Gate };
}

const SIGN_IN_ERRORS: Record<SignInError, string> = {
  state: 'That sign-in was not begun in this browser, took too long or has been used already. Sign in again.',
  refused: "Your company's sign-in refused that attempt, or its code was used already. Sign in again.",
  provider:
    "Your company's sign-in cannot be reached, or is not set up for this dashboard. Try again later. The server's log has the cause.",
  email: "Your company's sign-in gave no verified email address for your account. Ask whoever runs it.",
};

function SignIn({ method, hasEnded }: { method: SignInMethod; hasEnded?: boolean }) {
  const error = useChoice('signInError', Object.keys(SIGN_IN_ERRORS) as SignInError[]);
  return (
    <div className="sign-in">
      <Page title="Sign in">
        {error && <Notice tone="bad">{SIGN_IN_ERRORS[error]}</Notice>}
        {hasEnded && !error && <Notice>Your session has ended. Sign in again.</Notice>}
        <Card>
          {method === 'iap' && (
            <p>
              People sign in here through Google.{' '}
              <a href={location.href} data-reload>
                Load the page again
              </a>
              , or ask an administrator for the dashboard's address behind Identity-Aware Proxy.
            </p>
          )}
          {method === 'token' && <TokenForm />}
          {method === 'oidc' && (
            <div className="stack">
              <CompanyButton>Sign in with your company account</CompanyButton>
              <details>
                <summary className="muted">Use a token</summary>
                <TokenForm quiet />
              </details>
            </div>
          )}
        </Card>
      </Page>
    </div>
  );
}

function CompanyButton({ children }: { children: string }) {
  const next = withParams({ signInError: undefined }) + location.hash;
  return (
    <a className="button primary" href={apiPath(beginSignIn, { query: { next } })}>
      {children}
    </a>
  );
}

/** It reads the same whether or not there is a project at this address. */
function NoRole({
  visitor: { email, contact, projects },
  method,
}: {
  visitor: NonNullable<Session['visitor']>;
  method: SignInMethod;
}) {
  // A customer who is given only the server's address is led to their project.
  const home = location.pathname === '/' && projects[0] && `${projects[0].path}/`;
  useEffect(() => void (home && location.replace(home)), [home]);
  if (home) return <Loading />;
  return (
    <div className="sign-in">
      <Page title="You have no role here" actions={method === 'oidc' && <SignOutButton />}>
        <Card>
          <div className="stack">
            <p className="wrap">
              You are signed in as <strong>{email}</strong>. To get a role, send that address and this page's link to{' '}
              {contact ? <strong>{contact}</strong> : 'an administrator of this dashboard'}, who can add you under
              Settings, Access.
            </p>
            {projects.length > 0 && (
              <p className="row">
                You can open:
                {projects.map(({ name, path }) => (
                  <a key={name} href={`${path}/`} data-reload>
                    {name}
                  </a>
                ))}
              </p>
            )}
            {method === 'oidc' && <CompanyButton>Sign in again, if you have joined a group</CompanyButton>}
          </div>
        </Card>
      </Page>
    </div>
  );
}

/** Loads the page again, so that nothing that was read for someone else stays. The form is busy until then. */
async function signInWith({ token = '' }: Fields): Promise<never> {
  await call(signIn, { body: { token } });
  history.replaceState(null, '', withParams({ signInError: undefined }) + location.hash);
  return new Promise(() => location.reload());
}

function TokenForm({ quiet }: { quiet?: boolean }) {
  return (
    <Form verb="Sign in" send={signInWith} quiet={quiet}>
      <Field label="Personal token" hint="An administrator of this dashboard can create one for you.">
        <input name="token" type="password" placeholder="vts_…" autoComplete="current-password" required autoFocus />
      </Field>
    </Form>
  );
}
