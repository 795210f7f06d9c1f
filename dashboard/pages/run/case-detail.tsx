import { History } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { listCaseStates } from '../../../shared/model/api/breakages';
import type { RunCase, RunDetail } from '../../../shared/model/api/runs';
import { verdictOfResult } from '../../../shared/model/cases';
import { variantKey } from '../../../shared/model/run';
import { Badge, Mark, VerdictBadge } from '../../components/badges';
import { RegressionRange, MarkCaseButton } from '../../components/case-standing';
import { DeviceFaults } from '../../components/device-fault';
import { InlineEvidence } from '../../components/evidence';
import { FailureText } from '../../components/failure-text';
import { IssueLine } from '../../components/known-issue';
import { Loaded, type Reading } from '../../components/states';
import { useAll } from '../../lib/api';
import { formatDuration } from '../../lib/format';
import { pagePaths } from '../../lib/paths';

/** Past this many, the marks say no more than their count. */
const MAX_ATTEMPTS_SHOWN = 30;

interface CaseDetailProps {
  run: RunDetail;
  name: string;
  detail: Reading<RunCase>;
  /** The user picked it, so it is brought into view. */
  isChosen: boolean;
}

export function CaseDetail({ run, name, detail, isChosen }: CaseDetailProps) {
  const { module } = run;
  const states = useAll(listCaseStates, { params: { module }, query: { name } }).data;
  const breakage = states?.find((state) => variantKey(state) === variantKey(run))?.breakage;
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // On a narrow screen it lies below the list.
    if (isChosen) heading.current?.scrollIntoView({ block: 'nearest' });
  }, [name, isChosen, detail.data]);
  return (
    <section className="card card-body stack case-detail" aria-label="Case">
      <h2 ref={heading}>{name}</h2>
      <Loaded query={detail}>
        {(item) => (
          <>
            <div className="row">
              <VerdictBadge verdict={item.verdict} />
              {!['pass', 'fail', 'skip'].includes(item.result) && <Badge>{item.result}</Badge>}
              {item.copied && <Badge>from an earlier attempt</Badge>}
              {item.attempts && (
                <span className="row muted">
                  {item.attempts.length} attempts
                  <span className="strip">
                    {item.attempts.slice(-MAX_ATTEMPTS_SHOWN).map((result, at) => (
                      <Mark key={at} verdict={verdictOfResult(result)} label={result} />
                    ))}
                  </span>
                </span>
              )}
              {item.durationMs !== undefined && <span className="muted">{formatDuration(item.durationMs)}</span>}
              {breakage && (
                <span className="muted wrap">
                  Broken <RegressionRange module={module} breakage={breakage} />
                </span>
              )}
              <span className="card-tools">
                <a className="button" href={pagePaths.case(module, name)}>
                  <History />
                  History
                </a>
                {item.verdict === 'failed' && !breakage?.knownIssue && <MarkCaseButton module={module} name={name} />}
              </span>
            </div>
            {breakage?.knownIssue && <IssueLine issue={breakage.knownIssue} />}
            {item.verdict === 'failed' && <DeviceFaults module={module} name={name} run={run.id} />}
            <FailureText {...item} />
            {item.verdict === 'failed' && !item.message && !item.trace && (
              <p className="muted">The upload gives no message for this failure.</p>
            )}
            {(item.verdict === 'failed' || item.verdict === 'flaky') && (
              <InlineEvidence key={name} module={module} id={run.id} name={name} />
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}
