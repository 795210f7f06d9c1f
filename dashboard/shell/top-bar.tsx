import { UncountedMark } from '../components/all-clear';
import { centerInRow } from '../components/controls';
import { pagePaths } from '../lib/paths';
import { Account } from './account';
import logo from './logo.svg';
import { ProjectSwitch } from './project-switch';
import { useMenu } from './routes';
import { ThemeSwitch } from './theme-switch';

export function TopBar() {
  const sections = useMenu('top');
  return (
    <header className="top-bar">
      <a className="brand" href={pagePaths.home()}>
        <img src={logo} alt="" width={20} height={20} />
        VTS Dashboard
      </a>
      <ProjectSwitch />
      <nav aria-label="Sections">
        {sections.map(({ label, href, current }) => (
          <a key={href} href={href} ref={current ? centerInRow : undefined} aria-current={current ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <div className="top-bar-tools">
        <UncountedMark />
        <ThemeSwitch />
        <Account />
      </div>
    </header>
  );
}
