import type { ReactNode } from 'react';
import { Tabs } from '../../components/controls';
import { Page } from '../../components/page';
import { ProductChoice } from '../../components/product-choice';
import { usePath } from '../../lib/location';
import { pagePaths } from '../../lib/paths';
import { useMenu } from '../../shell/routes';

import './triage.css';

export function TriageFrame({ children }: { children: ReactNode }) {
  const tabs = useMenu('triage');
  // Known issues and owners have patterns of their own, and may cover any product.
  const isScoped = ![pagePaths.knownIssues.pattern as string, pagePaths.owners.pattern].includes(usePath());
  return (
    <Page
      title="Triage"
      actions={isScoped && <ProductChoice />}
      subtitle="What is broken now, grouped by cause: whose it is, and whether it has a bug."
    >
      <Tabs label="Views of triage" tabs={tabs} />
      {children}
    </Page>
  );
}
