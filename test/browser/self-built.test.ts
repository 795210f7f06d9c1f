import { tradefedXml } from '../support/tradefed';
import { expectAccessible, openPage, serve } from './browser';

it('shows a lab of self-built images what it has, and counts it at one click', async () => {
  const server = await serve();
  const modules = [{ name: 'CtsFoo', cases: { a: 'fail', b: 'pass' } }];
  for (const suite of ['CTS', 'GTS']) await server.upload(tradefedXml({ build: 'eng.me', suite, modules }));
  await server.runAlerts();

  const triage = await openPage(server, '/triage');
  await triage.getByText('No run is counted').waitFor();
  const module = await openPage(server, '/tests/CtsFoo');
  await module.getByRole('link', { name: 'GTS local only' }).waitFor();

  const home = await openPage(server, '/');
  await home.getByText('local only: 2 failing').waitFor();
  await expectAccessible(home);
  await home.getByRole('button', { name: 'Count self-built images' }).click();
  await home.getByText('only local runs').waitFor({ state: 'hidden' });
  for (const { id } of await server.list('/uploads')) await server.outcome(id);
  await server.runAlerts();
  await home.getByText('2 new').waitFor();
  const settings = await openPage(server, '/settings/builds');
  await settings.getByRole('button', { name: 'Stop counting them' }).waitFor();
});
