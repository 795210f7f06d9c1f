import type { RunDetail } from '../../../shared/model/api/runs';
import { withQuery } from '../../../shared/model/pages';
import { DeviceTable } from '../../components/device-table';
import { Card, Facts } from '../../components/page';
import { ExternalLink } from '../../components/text';
import { durationOf, formatShare, plural } from '../../lib/format';
import { pagePaths } from '../../lib/paths';

export function RunFacts({ run }: { run: RunDetail }) {
  const { module, plan, coverage, apiCoverage, links, devices } = run;
  const coveragePath = withQuery(pagePaths.coverage(module), { run: run.id });
  const pointsPath = withQuery(pagePaths.performance(module), { run: run.id });
  const uploads = run.uploadIds.map((id) => (
    <a key={id} href={pagePaths.upload(id)}>
      {id.slice(0, 12)}
    </a>
  ));
  return (
    <>
      <Card title="About this run">
        <Facts
          facts={[
            ['Plan', plan && <a href={pagePaths.planRun(plan.id)}>{plan.name}</a>],
            ['Duration', durationOf(run)],
            ['Host', run.host],
            ['Suite', [run.suite, run.suiteVersion].filter(Boolean).join(' ')],
            ['Test build', run.testBuild],
            ['System image', run.systemBuild],
            ['Fingerprint', devices[0]?.fingerprint],
            ['Security patch', run.securityPatch],
            ['Results folder', run.resultsFolder],
            [
              'Profiling',
              run.profilingPointCount > 0 && <a href={pointsPath}>{plural(run.profilingPointCount, 'point')}</a>,
            ],
            ['Line coverage', coverage && <a href={coveragePath}>{formatShare(coverage.covered, coverage.lines)}</a>],
            [
              'API coverage',
              apiCoverage && <a href={coveragePath}>{formatShare(apiCoverage.covered, apiCoverage.apis)}</a>,
            ],
            [
              'Links',
              links.length > 0 && (
                <ul>
                  {links.map((url, at) => (
                    <li key={at}>
                      <ExternalLink url={url} />
                    </li>
                  ))}
                </ul>
              ),
            ],
            ['Upload', <span className="row">{uploads}</span>],
          ]}
        />
      </Card>
      <DeviceTable devices={devices} />
    </>
  );
}
