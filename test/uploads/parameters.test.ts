import { once } from 'node:events';
import { request } from 'node:http';
import { startLab } from '../support/lab';

const JUNIT = '<testsuite><testcase name="a"/></testsuite>';

it("reads a name that curl sends unescaped as UTF-8, unless Node's own parser refuses the request", async () => {
  const lab = await startLab();
  const path = Buffer.from('/api/v1/uploads?module=相机é').toString('latin1');
  const [response] = await once(request(lab.url, { method: 'POST', path }).end(Buffer.from(JUNIT)), 'response');
  await once(response.resume(), 'end');
  const outcome = [
    response.statusCode < 300 || response.statusCode,
    ...(await lab.list('/uploads')).map(({ parameters }) => parameters),
  ];
  // Node 20.19 lets such bytes through to the app, and Node 24.16 answers 400 by itself.
  expect([[true, { module: '相机é' }], [400]]).toContainEqual(outcome);
});

it('drops the blanks and line ends around a label', async () => {
  const lab = await startLab();
  const { parameters } = await lab.upload(JUNIT, { module: 'M', build: '12\r\n', branch: ' main' });
  expect(parameters).toMatchObject({ build: '12', branch: 'main' });
});

it('refuses the abbreviation of a time zone, which can mean several', async () => {
  const lab = await startLab();
  await expect(lab.upload(JUNIT, { zone: 'CST' })).rejects.toThrow('such as Europe/Berlin');
  expect((await lab.upload(JUNIT, { zone: 'UTC' })).status).toBe('ingested');
});
