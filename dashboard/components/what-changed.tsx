import { useState } from 'react';
import { getCommits, getRange, listChanges } from '../../shared/model/api/changes';
import type { ChangedProject, Failure, Range } from '../../shared/model/api/changes';
import { useAll, useApi } from '../lib/api';
import { plural } from '../lib/format';
import { Badge } from './badges';
import { Card } from './page';
import { Empty, Loaded } from './states';
import { Table, type Column } from './table';
import { CodeBlock } from './text';

const short = (commit: string) => commit.slice(0, 8);

interface WhatChangedProps extends Pick<Range, 'branch' | 'target'> {
  base?: string | null;
  head?: string;
  /** The projects that it mentions come first, and its case is offered for bisection. */
  failure?: Failure;
}

/** The Git projects that changed between two builds. It shows nothing in a lab that uploads no manifests. */
export function WhatChanged({ base, head, branch, target, failure }: WhatChangedProps) {
  const range = { base: `build:${base}`, head: `build:${head}`, branch, target };
  const query = { ...range, ...failure };
  const known = useApi(getRange, { query }, { enabled: Boolean(base && head && base !== head) }).data;
  const projects = useAll(listChanges, { query }, { enabled: known?.withoutSources.length === 0 });
  if (!known) return null;
  const { withoutSources, untried, middle, command, listsCommits } = known;
  return (
    <>
      {withoutSources.length === 1 && (
        <p className="muted wrap">To see what changed, upload the manifest or commit of build {withoutSources[0]}.</p>
      )}
      {withoutSources.length === 0 && (
        <Loaded query={projects}>
          {(rows) => (
            <Table
              title={`What changed from ${base} to ${head}`}
              rows={rows}
              columns={columnsFor(range, listsCommits)}
              rowKey={({ path }) => path}
              empty={<Empty title="The two builds have the same sources" />}
            />
          )}
        </Loaded>
      )}
      {command && (
        <Card title="Narrow the range">
          <div className="stack">
            <p className="wrap">
              {plural(untried.length, 'build')} between {base} and {head} did not run this case. Flash{' '}
              <strong>{middle}</strong>, run it there, and upload the result.
            </p>
            <CodeBlock text={command} />
          </div>
        </Card>
      )}
    </>
  );
}

function columnsFor(range: Range, listsCommits: boolean): Column<ChangedProject>[] {
  return [
    {
      header: 'Project',
      wide: true,
      value: ({ path }) => path,
      cell: ({ path, name, from, to, mentioned }) => (
        <>
          <span className="strong" title={name}>
            {name ? path : 'The repository'}
          </span>{' '}
          {mentioned && <Badge tone="bad">named in the failure</Badge>}
          {listsCommits && from && to && <Commits range={range} path={path} />}
        </>
      ),
    },
    {
      header: 'Log',
      cell: ({ from, to, logUrl }) => {
        const text = from && to ? <code>{`${short(from)}..${short(to)}`}</code> : to ? 'added' : 'removed';
        if (!logUrl) return text;
        return (
          <a href={logUrl} target="_blank" rel="noreferrer">
            {text}
          </a>
        );
      },
    },
    { header: 'From', hide: 'always', value: ({ from }) => from ?? undefined },
    { header: 'To', hide: 'always', value: ({ to }) => to ?? undefined },
  ];
}

/** The source host is asked only when they are opened. */
function Commits({ range, path }: { range: Range; path: string }) {
  const [isOpen, setOpen] = useState(false);
  const list = useApi(getCommits, { query: { ...range, path } }, { enabled: isOpen });
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="muted">Commits</summary>
      {isOpen && (
        <Loaded query={list}>
          {({ commits, hasMore, unavailable }) => (
            <>
              {commits.map(({ id, subject, author }) => (
                <div key={id} className="wrap">
                  <code>{short(id)}</code> {subject} <small>{author}</small>
                </div>
              ))}
              <small>{unavailable ?? (hasMore ? 'The log has more.' : plural(commits.length, 'commit'))}</small>
            </>
          )}
        </Loaded>
      )}
    </details>
  );
}
