import type { ReactNode } from 'react';
import { usePath } from '../lib/location';
import { pagePaths, withoutBase } from '../lib/paths';
import { Tabs } from './controls';
import { FavoriteButton } from './favorite-button';
import { Page } from './page';

/** The heading and the tabs that a module's pages share. */
export function ModuleFrame({
  module,
  actions,
  children,
}: {
  module: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  const path = usePath();
  const views = [
    { label: 'Grid', href: pagePaths.module(module) },
    { label: 'Runs', href: pagePaths.runs(module) },
    { label: 'Breakages', href: pagePaths.breakages(module) },
    { label: 'Performance', href: pagePaths.performance(module) },
    { label: 'Coverage', href: pagePaths.coverage(module) },
  ];
  return (
    <Page
      title={module}
      crumbs={[{ label: 'Modules', href: pagePaths.home() }]}
      badges={<FavoriteButton module={module} />}
      actions={actions}
    >
      <Tabs
        label="Views of the module"
        tabs={views.map((view) => ({ ...view, current: withoutBase(view.href) === path }))}
      />
      {children}
    </Page>
  );
}
