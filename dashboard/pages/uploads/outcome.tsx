import type { Upload, UploadKind, UploadStatus } from '../../../shared/model/upload';
import { VerdictBadge, type Outcome } from '../../components/badges';
import { formatShare, plural } from '../../lib/format';

const KIND_NAMES: Record<UploadKind, string> = {
  file: 'Result file',
  'host-report': 'VTS host report',
  'suite-result': 'Suite result',
};
const LOOKS: Record<UploadStatus, Outcome> = { queued: 'skipped', ingested: 'passed', rejected: 'failed' };
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB'];

export function nameOfUpload({ fileName, kind }: Upload): string {
  return fileName || KIND_NAMES[kind];
}

/** Those of its first 100 runs, or else the one that it was sent with. */
export function modulesOf({ runs = [], parameters }: Upload): string[] {
  return runs.length > 0
    ? [...new Set(runs.map(({ module }) => module))]
    : parameters.module
      ? [parameters.module]
      : [];
}

export function describeModules(upload: Upload): string {
  const [first = '', ...others] = modulesOf(upload);
  return others.length > 0 ? `${first} and others` : first;
}

export function UploadBadge({ upload: { status } }: { upload: Upload }) {
  return <VerdictBadge verdict={LOOKS[status]}>{status}</VerdictBadge>;
}

/** Why it is not ingested, or else what it held. */
export function describeOutcome(upload: Upload): string {
  const { error, plans = [], runCount, projectCount, counts, coverage, warnings = [] } = upload;
  const parts = [
    ...new Set(plans.map(({ name }) => name)),
    runCount && plural(runCount, 'run'),
    projectCount && `a manifest of ${plural(projectCount, 'project')}`,
    counts?.results && plural(counts.results, 'result'),
    coverage?.lines && `${formatShare(coverage.covered, coverage.lines)} of lines covered`,
    warnings.length && plural(warnings.length, 'warning'),
  ];
  return error ?? parts.filter(Boolean).join(' · ');
}

export function formatBytes(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.max(
    0,
    BYTE_UNITS.findLastIndex((_, at) => rounded >= 1000 ** at),
  );
  return `${rounded / 1000 ** power} ${BYTE_UNITS[power]}`;
}
