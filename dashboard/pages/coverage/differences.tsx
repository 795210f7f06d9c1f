import { Equal } from 'lucide-react';
import { compareCoverage, type CoverageBuild, type FileDifference } from '../../../shared/model/api/coverage';
import type { RunDetail } from '../../../shared/model/api/runs';
import { Badge, Count } from '../../components/badges';
import { Select } from '../../components/controls';
import { Card } from '../../components/page';
import { Empty } from '../../components/states';
import { Table, type Column } from '../../components/table';
import { usePages } from '../../lib/api';
import { formatBuild, formatDay, formatShare } from '../../lib/format';
import { useParam } from '../../lib/location';
import { filePath, View, type ViewProps } from './files';

type Ranges = FileDifference['lost'];

const countOf = (ranges: Ranges) => ranges.reduce((sum, [first, last]) => sum + last - first + 1, 0);
const textOf = (ranges: Ranges) =>
  ranges.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(', ');
const shareOf = (counts: FileDifference['base']) => counts && formatShare(counts.covered, counts.lines);

function FileCell({ run, base, file }: { run: RunDetail; base: string; file: FileDifference }) {
  const line = (file.lost[0] ?? file.gained[0])?.[0].toString();
  return (
    <>
      <span className="entry">
        {file.head ? (
          <a className="plain" href={filePath(run, file.path, { base: file.base && base, line })}>
            {file.path}
          </a>
        ) : (
          file.path
        )}
        {!file.base && <Badge tone="info">new</Badge>}
        {!file.head && <Badge>gone</Badge>}
        {file.edited && (
          <Badge title="The file has changed, so a number may not mean the same line in both builds">edited</Badge>
        )}
      </span>
      {file.lost.length > 0 && <small className="clip">Lost lines {textOf(file.lost.slice(0, 40))}</small>}
    </>
  );
}

function columnsOf(run: RunDetail, base: string): Column<FileDifference>[] {
  const count = (header: string, side: 'lost' | 'gained', tone: 'bad' | 'good'): Column<FileDifference>[] => [
    {
      header,
      numeric: true,
      value: (file) => countOf(file[side]),
      cell: (file) => <Count value={countOf(file[side])} tone={tone} />,
    },
    { header: `${header} lines`, hide: 'always', value: (file) => textOf(file[side]) },
  ];
  return [
    {
      header: 'File',
      wide: true,
      value: ({ path }) => path,
      cell: (file) => <FileCell run={run} base={base} file={file} />,
    },
    ...count('Lost', 'lost', 'bad'),
    ...count('Gained', 'gained', 'good'),
    { header: 'Before', numeric: true, hide: 'narrow', value: (file) => shareOf(file.base) },
    { header: 'After', numeric: true, hide: 'narrow', value: (file) => shareOf(file.head) },
  ];
}

export function Differences({
  run,
  heading,
  builds,
  previous,
}: ViewProps & { builds: CoverageBuild[]; previous?: CoverageBuild }) {
  const [chosen, choose] = useParam('base');
  const others = builds.toReversed();
  // A notification knows the build that coverage fell from, and not its run.
  const [since] = useParam('since');
  const base = chosen || (others.find(({ build }) => since && build === since) ?? previous)?.runId || '';
  const files = usePages(
    compareCoverage,
    { params: { module: run.module, id: run.id }, query: { base } },
    { enabled: Boolean(base), keepPrevious: true },
  );
  const options = others.map((each) => ({
    value: each.runId,
    label: `Against ${formatBuild(each.build)}, ${formatDay(each.startedAt)}`,
  }));
  if (!options.some(({ value }) => value === base))
    options.unshift({ value: base, label: base ? 'Against the run in the link' : 'Choose a build' });
  const choice = <Select label="Build to compare with" value={base} options={options} onChange={choose} />;
  if (!base) {
    return (
      <Card heading={heading} tools={others.length > 0 && choice}>
        <Empty title="This variant has no earlier whole build to compare with" />
      </Card>
    );
  }
  return (
    <View heading={heading} query={files}>
      {(rows) => (
        <Table
          title="Lost and gained lines"
          heading={heading}
          tools={choice}
          rows={rows}
          pages={files}
          columns={columnsOf(run, base)}
          rowKey={({ path }) => path}
          empty={<Empty icon={Equal} title="Both builds covered the same lines" />}
        />
      )}
    </View>
  );
}
