import { useEffect, type ReactNode } from 'react';

export interface Crumb {
  label: string;
  href: string;
}

export interface PageProps {
  title: string;
  crumbs?: Crumb[];
  /** Beside the title. */
  badges?: ReactNode;
  /** One line below the title. */
  subtitle?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, crumbs = [], badges, subtitle, actions, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · VTS Dashboard`;
  }, [title]);
  return (
    <div className="page">
      <div className="page-head">
        <div className="grow">
          {crumbs.length > 0 && (
            <nav className="crumbs" aria-label="Breadcrumbs">
              {crumbs.map(({ label, href }) => (
                <a key={href} href={href}>
                  {label}
                </a>
              ))}
            </nav>
          )}
          <div className="row">
            <h1>{title}</h1>
            {badges}
          </div>
          {subtitle && <div className="subtitle">{subtitle}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

export interface CardProps {
  title?: ReactNode;
  /** Stands in for the title: a choice of views, for example. */
  heading?: ReactNode;
  /** Controls at the end of the heading. */
  tools?: ReactNode;
  /** The content reaches the card's edges, as a table or a list does. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, heading, tools, flush, children }: CardProps) {
  return (
    <section className="card">
      {(title || heading || tools) && (
        <div className="card-head">
          {heading ?? (title && <h2>{title}</h2>)}
          <div className="card-tools">{tools}</div>
        </div>
      )}
      {flush ? children : <div className="card-body">{children}</div>}
    </section>
  );
}

export type Tone = 'good' | 'bad' | 'warn' | 'info' | 'neutral';

/** A row of headline figures. */
export function Stats({ children }: { children: ReactNode }) {
  return <dl className="stats">{children}</dl>;
}

export interface StatProps {
  label: string;
  value: ReactNode;
  note?: ReactNode;
  tone?: Tone;
  /** Further `dd` elements. */
  children?: ReactNode;
}

export function Stat({ label, value, note, tone, children }: StatProps) {
  return (
    <div className="stat">
      <dt>{label}</dt>
      <dd className={`stat-value ${tone ?? ''}`}>{value}</dd>
      {note && <dd className="stat-note">{note}</dd>}
      {children}
    </div>
  );
}

/** Labelled values. Those that are empty are left out. */
export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }) {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
