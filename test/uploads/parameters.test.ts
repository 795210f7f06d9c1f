import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { startLab } from '../support/lab';

const JUNIT = '<testsuite><testcase name="a"/></testsuite>';

it('reads a name that curl sends unescaped as UTF-8', async () => {
  const lab = await startLab();
  const path = Buffer.from('/api/v1/uploads?module=相机é').toString('latin1');
  const [response] = await once(request(lab.url, { method: 'POST', path }).end(Buffer.from(JUNIT)), 'response');
  expect((await lab.get(`/uploads/${(await json(response)).id}`)).parameters).toEqual({ module: '相机é' });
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
