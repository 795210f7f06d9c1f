// Addresses are judged as text. The only connections are to this file's own servers on loopback.
import { once } from 'node:events';
import { get } from 'node:http';
import { isPublicAddress, lookUpPublic, NotPublic, refuseOwnNetwork } from '../../shared/http/outside';
import { startReceiver } from '../notifications/support';
import { startCompany } from './support';

const inProject = { project: {}, settings: { VTS_INTERNAL_HOSTS: ['10.1.2.3:8443'] } };

it.each([
  ...[
    '127.0.0.1',
    '127.1',
    '2130706433',
    '0x7f.1',
    '0177.0.0.1',
    '127.0.0.1.',
    '①②⑦.0.0.1',
    '%31%32%37.0.0.1',
    '0',
    'x@127.0.0.1',
  ],
  ...[
    '10.1.2.3',
    '172.16.0.1',
    '192.168.1.1',
    '169.254.1.1',
    '100.64.0.1',
    '198.18.0.1',
    '224.0.0.1',
    '255.255.255.255',
  ],
  ...[
    '[::1]',
    '[::]',
    '[::ffff:10.0.0.1]',
    '[::10.0.0.1]',
    '[fd00::1]',
    '[fe80::1]',
    '[fec0::1]',
    '[64:ff9b::a00:1]',
    '[2002:a00:1::]',
    '[2001::1]',
  ],
  ...['localhost', 'LOCALHOST.', 'app.localhost'],
])('refuses http://%s outside default alone', (host) => {
  expect(() => refuseOwnNetwork(inProject, `http://${host}/`)).toThrow(NotPublic);
  expect(() => refuseOwnNetwork({}, `http://${host}/`)).not.toThrow();
});

it.each(['hooks.example.com', '11.0.0.1', '[2600::1]', '10.1.2.3:8443'])('lets %s be named', (host) => {
  expect(() => refuseOwnNetwork(inProject, `https://${host}/`)).not.toThrow();
});

it("counts the server's own subnets as not public", () => {
  const subnets = ['11.0.0.5/24', '2600::5/64'];
  expect(['11.0.0.9', '2600::9', '11.0.1.9'].map((text) => isPublicAddress(text, subnets))).toEqual([
    false,
    false,
    true,
  ]);
});

it('checks what a name resolves to as it connects', async () => {
  const receiver = await startReceiver();
  const [error] = await once(get(receiver.url.replace('127.0.0.1', 'localhost'), { lookup: lookUpPublic }), 'error');
  expect(error).toBeInstanceOf(NotPublic);
  expect(receiver.requests).toEqual([]);
});

it("keeps a project's webhooks and source off the server's network and files, redirected or not", async () => {
  const [allowed, inner] = [await startReceiver(), await startReceiver()];
  const lab = await startCompany({ environment: { VTS_INTERNAL_HOSTS: new URL(allowed.url).host } });
  const a = await lab.addProject('a');
  await expect(a.call('POST', '/webhooks', { type: 'slack', name: 'x', url: inner.url })).rejects.toThrow(
    'not a public address',
  );
  for (const source of [`gitiles:${inner.url}`, `checkout:${lab.services.folder}`]) {
    await expect(a.call('PUT', '/project-settings', { source })).rejects.toThrow('400');
  }
  const { id } = await a.call('POST', '/webhooks', { type: 'slack', name: 'x', url: allowed.url });
  await expect(a.call('PATCH', `/webhooks/${id}`, { url: inner.url })).rejects.toThrow('not a public address');

  allowed.answer = (response) => response.writeHead(307, { location: inner.url }).end();
  expect((await a.call('POST', `/webhooks/${id}/test`)).error).toContain('Redirects are not followed');
  lab.services.settings.VTS_INTERNAL_HOSTS.length = 0;
  expect((await a.call('POST', `/webhooks/${id}/test`)).error).toContain('not a public address');
  expect([allowed.requests.length, inner.requests.length]).toEqual([1, 0]);
});

it("never shows a source's secret, nor keeps it for another source", async () => {
  const a = await (await startCompany()).addProject('a');
  const put = (settings) => a.call('PUT', '/project-settings', settings);
  const source = 'gitiles:https://git.example.com';
  expect(await put({ source, sourceAuthorization: 'Bearer x' })).toEqual({
    mailTo: [],
    source,
    hasSourceAuthorization: true,
  });
  expect(await put({ source })).toMatchObject({ hasSourceAuthorization: true });
  expect(await put({ source: 'gitiles:https://other.example.com' })).toMatchObject({ hasSourceAuthorization: false });
});
