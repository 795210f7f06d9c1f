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
  // A known issue has patterns of its own, and may cover any product.
  const isScoped = usePath() !== pagePaths.knownIssues.pattern;
  return (
    <Page
      title="Triage"
      actions={isScoped && <ProductChoice />}
      subtitle="What is broken now, grouped by cause, and what cannot be trusted."
    >
      <Tabs label="Views of triage" tabs={tabs} />
      {children}
    </Page>
  );
}
