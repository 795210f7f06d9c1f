import { Settings } from 'lucide-react';
import { UncountedMark } from '../components/all-clear';
import { pagePaths } from '../lib/paths';
import { Account } from './account';
import logo from './logo.svg';
import { MoreMenu } from './more-menu';
import { ProjectSwitch } from './project-switch';
import { useMenu } from './routes';
import { SearchButton } from './search-button';
import { ThemeSwitch } from './theme-switch';

export function TopBar() {
  const sections = useMenu('top');
  const settings = useMenu('tools')[0]!;
  return (
    <header className="top-bar">
      <a className="brand" href={pagePaths.home()}>
        <img src={logo} alt="" width={20} height={20} />
        VTS Dashboard
      </a>
      <ProjectSwitch />
      <nav aria-label="Sections">
        {sections.map(({ label, href, current }) => (
          <a key={href} href={href} aria-current={current ? 'page' : undefined}>
            {label}
          </a>
        ))}
        <MoreMenu />
      </nav>
      <div className="top-bar-tools">
        <UncountedMark />
        <SearchButton />
        <ThemeSwitch />
        <a
          className="icon-button"
          href={settings.href}
          aria-label={settings.label}
          title={settings.label}
          aria-current={settings.current ? 'page' : undefined}
        >
          <Settings />
        </a>
        <Account />
      </div>
    </header>
  );
}
