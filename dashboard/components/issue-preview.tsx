import { KnownIssueDraft } from '../../shared/model/api/known-issues';
import { previewKnownIssue } from '../../shared/model/api/triage';
import { groupBy } from '../../shared/model/lists';
import { useApi } from '../lib/api';
import { formatCount, plural } from '../lib/format';
import { ActionError, Notice } from './states';
import { CaseName } from './text';

const CASES_SHOWN = 3;

/** What an issue with these patterns would cover now. */
export function IssuePreview({ patterns }: { patterns: Record<string, string | undefined> }) {
  const { data: body } = KnownIssueDraft.safeParse(patterns);
  const { data, error } = useApi(previewKnownIssue, { body }, { enabled: Boolean(body), keepPrevious: true });
  if (!body) return <Notice tone="warn">Fill in a pattern to see what it covers.</Notice>;
  if (error) return <ActionError error={error} />;
  if (!data) return <Notice tone="neutral">Looking for what it covers…</Notice>;
  if (data.count === 0) return <Notice tone="warn">It covers nothing that is broken now.</Notice>;
  const shown = [...groupBy(data.items, (item) => item.module + item.case).values()].slice(0, CASES_SHOWN);
  return (
    <Notice tone={data.clusterCount > 1 ? 'warn' : 'info'}>
      <span className="strong">
        It covers {plural(data.cases, 'failing case')} in {plural(data.moduleCount, 'module')}
        {data.clusterCount > 1 && `, with ${formatCount(data.clusterCount)} different causes`}.
      </span>
      {shown.map(([item]) => (
        <CaseName key={item!.module + item!.case} name={item!.case} />
      ))}
      {data.cases > shown.length && <div>and {formatCount(data.cases - shown.length)} more</div>}
    </Notice>
  );
}
