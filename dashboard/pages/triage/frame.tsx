import type { ReactNode } from 'react';
import { Tabs } from '../../components/controls';
import { Page } from '../../components/page';
import { useMenu } from '../../shell/routes';

import './triage.css';

export function TriageFrame({ children }: { children: ReactNode }) {
  const tabs = useMenu('triage');
  return (
    <Page title="Triage" subtitle="What is broken now, grouped by cause, and what cannot be trusted.">
      <Tabs label="Views of triage" tabs={tabs} />
      {children}
    </Page>
  );
}
