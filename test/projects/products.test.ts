import { putFavorites } from '../../shared/features/notifications/store/favorite';
import { listModulesByProduct } from '../../shared/features/breakages';
import { partAbout } from '../../shared/features/notifications/rules/products';
import { productMatcher } from '../../shared/model/product';
import { createServices } from '../../shared/storage/services';
import { startReceiver, startSmtp } from '../notifications/support';
import { tradefedXml } from '../support/tradefed';
import { PLATFORMS, startCompany } from './support';

/** Two brands share the name heron. Each product breaks its own number of cases in the second build. */
const PRODUCTS = [
  { product: 'heron', brand: 'one', broken: 1 },
  { product: 'heron', brand: 'two', broken: 2 },
  { product: 'crane', brand: 'one', broken: 0 },
];

describe.each(Object.keys(PLATFORMS))('one product on %s', (platform) => {
  const uploads = [];
  let lab, admin, smtp, receiver;
  beforeAll(async () => {
    [smtp, receiver] = [await startSmtp(), await startReceiver()];
    lab = await startCompany(
      { environment: { VTS_SMTP_URL: smtp.url, VTS_NOTIFY_QUIET_MINUTES: '0' } },
      PLATFORMS[platform],
    );
    ({ admin } = lab);
    await admin.call('POST', '/webhooks', {
      type: 'json',
      name: 'two',
      url: receiver.url,
      secret: 'x'.repeat(16),
      products: ['two/her*'],
    });
    await putFavorites(
      lab.services.entities,
      ['heron', 'crane'].map((name) => ({
        userId: name,
        email: `${name}@example.com`,
        module: 'Camera',
        products: [name],
      })),
    );
    for (const build of ['1', '2']) {
      for (const { broken, ...device } of PRODUCTS) {
        const cases = Object.fromEntries(
          [0, 1, 2].map((at) => [`c${at}`, build === '2' && at < broken ? ['fail', 'it broke badly'] : 'pass']),
        );
        const modules = [
          { name: 'Camera', cases },
          { name: `Camera-${device.product}`, cases: { a: 'pass' } },
        ];
        uploads.push({ ...device, ...(await admin.upload(tradefedXml({ ...device, build, modules }))) });
      }
      await admin.runAlerts();
    }
  });

  it.each([
    [{}, 3, 6, ['Camera', 'Camera-crane', 'Camera-heron']],
    [{ product: 'heron' }, 3, 4, ['Camera', 'Camera-heron']],
    [{ product: 'heron', brand: 'two' }, 2, 2, ['Camera', 'Camera-heron']],
    [{ product: 'crane' }, 0, 2, ['Camera', 'Camera-crane']],
    [{ product: 'crane', brand: 'two' }, 0, 0, []],
  ])('gives every list of %j the same %i breakages', async (scope, broken, planRuns, modules) => {
    const totalOf = async (path, field) =>
      (await admin.list(path, { ...scope, limit: 1 })).reduce((sum, item) => sum + item[field], 0);
    expect((await admin.list('/tests', { ...scope, limit: 1 })).map(({ name }) => name)).toEqual(modules);
    expect([
      await totalOf('/tests', 'failCount'),
      await totalOf('/clusters', 'count'),
      await totalOf('/notifications', 'brokenTotal'),
      (await admin.list('/tests/Camera/breakages', scope)).length,
    ]).toEqual(Array(4).fill(broken));
    expect(await admin.list('/plan-runs', scope)).toHaveLength(planRuns);
  });

  it('tells favourites and webhooks only of the products that they name', () => {
    expect(smtp.mails).toMatchObject([{ recipients: ['heron@example.com'] }]);
    expect(receiver.requests.flatMap(({ json }) => json.notifications.map(({ brokenTotal }) => brokenTotal))).toEqual([
      2,
    ]);
  });

  it('gets its lists from the migration, and loses them with its runs', async () => {
    const services = createServices(lab.services);
    await services.entities.delete(await services.entities.queryKeys({ kind: 'ModuleProduct', limit: 100 }));
    for (let cursor; (cursor = (await listModulesByProduct.runBatch(services, cursor)).cursor););
    const names = async () => (await admin.list('/products')).map(({ brand, product }) => `${brand}/${product}`);
    expect(await names()).toEqual(['one/crane', 'one/heron', 'two/heron']);
    for (const { id } of uploads.filter(({ brand }) => brand === 'two')) await admin.call('DELETE', `/uploads/${id}`);
    await admin.runAlerts();
    expect(await names()).toEqual(['one/crane', 'one/heron']);
    expect(await admin.list('/tests', { product: 'heron' })).toMatchObject([{ failCount: 1 }, { failCount: 0 }]);
  });
});

it("tells of a build's readiness only those who name its product", () => {
  const notification = { kind: 'readiness', verdict: { product: 'heron', brand: 'one' } };
  const isTold = (pattern) => partAbout(notification, productMatcher([pattern])) !== undefined;
  expect(['heron', 'one/heron', 'two/heron', 'crane'].map(isTold)).toEqual([true, true, false, false]);
});
