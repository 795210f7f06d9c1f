import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '../lib/session';
import { useMenu } from '../shell/routes';
import { Tabs } from './controls';
import { Card, Page } from './page';
import { SignOutButton } from './sign-out-button';
import { Empty, Loaded } from './states';

/** The heading and tabs of every page in the `settings` menu. It hides a page from those who lack its role. */
export function SettingsFrame({ children }: { children: ReactNode }) {
  const session = useSession();
  const tabs = useMenu('settings');
  return (
    <Loaded query={session}>
      {({ caller, signIn }) => (
        <Page
          title="Settings"
          subtitle={
            signIn === 'none'
              ? 'This server has no sign-in, so you are its administrator.'
              : `Signed in as ${[...new Set([caller?.name, caller?.email, caller?.role])].filter(Boolean).join(' · ')}`
          }
          actions={(signIn === 'token' || signIn === 'oidc') && <SignOutButton />}
        >
          <Tabs label="Views of the settings" tabs={tabs} />
          {tabs.some(({ current }) => current) ? (
            children
          ) : (
            <Card>
              <Empty icon={Lock} title="Only administrators can see this page" />
            </Card>
          )}
        </Page>
      )}
    </Loaded>
  );
}
