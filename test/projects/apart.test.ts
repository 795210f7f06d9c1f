import { PLATFORMS, results, startCompany } from './support';

describe.each(Object.keys(PLATFORMS))('projects on %s', (platform) => {
  it('keep their results apart', async () => {
    const lab = await startCompany({}, PLATFORMS[platform]);
    const [a, b] = [await lab.addProject('a'), await lab.addProject('b')];
    await a.upload(results('One'), { build: '1' });
    await lab.admin.runAlerts();
    expect(await a.list('/tests')).toMatchObject([{ name: 'One' }]);
    expect([await b.list('/tests'), await lab.admin.list('/tests')]).toEqual([[], []]);
  });
});
