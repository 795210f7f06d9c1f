import fc from 'fast-check';
import { bugOf } from '../../shared/features/triage/rules/bug';
import { startLab } from '../support/lab';
import { failure, report, rowOf } from './support';

const TRACKERS = [
  [
    { type: 'jira', url: 'https://x.example/jira/', projectId: '10', issueTypeId: '1' },
    '/jira/secure/CreateIssueDetails!init.jspa',
    'summary',
    'description',
  ],
  [{ type: 'github', url: 'https://x.example/a/b/issues' }, '/a/b/issues/new', 'title', 'body'],
  [{ type: 'gitlab', url: 'https://x.example/a/b.git' }, '/a/b/-/issues/new', 'issue[title]', 'issue[description]'],
  [
    { type: 'redmine', url: 'https://x.example/projects/a' },
    '/projects/a/issues/new',
    'issue[subject]',
    'issue[description]',
  ],
  [{ type: 'template', url: 'https://x.example/new?t={title}&d={description}' }, '/new', 't', 'd'],
];

describe.each(TRACKERS)('a bug for %j', (tracker, path, titleField, textField) => {
  it('has the title, range, device, trace and link', async () => {
    const lab = await startLab();
    await report(lab, 1, { Camera: { a: 'pass' } });
    await report(lab, 2, { Camera: { a: failure('java.io.IOException: 50% & #1', 'a.Sensor.open') } });
    await lab.call('PUT', '/tracker', tracker);
    const { id } = await rowOf(lab, 'C#a');
    const { pathname, searchParams } = new URL((await lab.get(`/clusters/${id}/bug`)).url);
    expect([pathname, searchParams.get(titleField)]).toEqual([path, 'C#a fails in Camera: IOException: 50% & #1']);
    for (const part of [
      'failed in: 2',
      'passed in: 1',
      'SERIAL1',
      'example/heron/',
      'at a.Sensor.open',
      `${lab.url}/triage/clusters/${id}`,
    ])
      expect(searchParams.get(textField)).toContain(part);
  });

  it('fits the address, and keeps its link, whatever the text', () => {
    const texts = fc.tuple(fc.string({ unit: 'binary' }), fc.constantFrom("'", '```', '😀', '\ud800'), fc.nat(500));
    const link = 'https://vts.example/triage/clusters/1';
    fc.assert(
      fc.property(texts, ([text, odd, times]) => {
        const message = (text + odd).repeat(times);
        const facts = {
          cases: [{ module: message, case: message }],
          caseCount: 1,
          moduleCount: 1,
          firstFailedBuild: '2',
        };
        const { url } = bugOf(
          { ...facts, message, products: [], devices: [], link },
          { ...tracker, maxUrlLength: 2000 },
        );
        const description = new URL(url).searchParams.get(textField);
        expect(new URL(url).href.length).toBeLessThanOrEqual(2000);
        expect(description).toContain(link);
        if (tracker.type === 'github') expect(description.split('```')).toHaveLength(3);
      }),
      { seed: 19, numRuns: 20 },
    );
  });
});
