import { readFileSync } from 'node:fs';
import { until } from '../../testing/until';
import { serve } from '../support/cli';
import { checkHostSamples } from './host-samples';

describe('reports that a host posts as forms, with doubled slashes,', () => {
  checkHostSamples(async (url, path) => {
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    return (await fetch(`${url}//api/datastore`, { method: 'POST', headers, body: readFileSync(path) })).text();
  });
});

it("logs each step under the upload's ID", async () => {
  const server = await serve();
  const { id } = await server.postReport(readFileSync('test/fixtures/vts-host/01-basic-run.b64'));
  await until(() => server.output.stdout.includes('ingested'), "the ingest's line in the log");
  const lines = server.output.stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines).toMatchObject([
    { severity: 'INFO', uploadId: id, message: 'upload stored' },
    { severity: 'INFO', uploadId: id, message: 'upload ingested' },
  ]);
});
