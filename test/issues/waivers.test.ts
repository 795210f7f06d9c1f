import { clientOf } from '../../testing/client';
import { bearer, tokenFor } from '../access/calls';
import { startLab } from '../support/lab';
import { tradefedXml } from '../support/tradefed';

const PLAIN = { module: 'M', case: 'C#a', link: 'https://bugs.example/1' };
const WAIVER = { ...PLAIN, waiver: true };

describe('a waiver', () => {
  it('is granted, edited and deleted by an administrator alone, and records who and when', async () => {
    const lab = await startLab({ isExposed: true });
    const as = async (role) => clientOf(lab.url, bearer((await tokenFor(lab, role)).token));
    const [admin, triager] = [await as('administrator'), await as('triager')];
    await expect(triager.call('POST', '/known-issues', WAIVER)).rejects.toThrow('403');
    await expect(admin.call('POST', '/known-issues', { ...WAIVER, link: undefined })).rejects.toThrow(/400.*link/);
    const path = `/known-issues/${(await triager.call('POST', '/known-issues', PLAIN)).id}`;
    await expect(triager.call('PUT', path, WAIVER)).rejects.toThrow('403');
    expect((await admin.get(path)).waiver).toBeUndefined();

    const granted = await admin.call('PUT', path, WAIVER);
    expect(granted).toMatchObject({ author: 'triager', grantedBy: 'administrator', grantedAt: expect.any(String) });
    await expect(triager.call('PUT', path, PLAIN)).rejects.toThrow('403');
    await expect(triager.call('DELETE', path)).rejects.toThrow('403');
    expect(await triager.get(path)).toEqual(granted);
    await admin.call('DELETE', path);
    expect(await admin.list('/known-issues')).toEqual([]);
  });

  it('outlasts a pass, and covers only its products', async () => {
    const lab = await startLab();
    await lab.call('POST', '/known-issues', { ...WAIVER, product: 'ibis, her*' });
    for (const [build, result] of Object.entries({ 1: 'fail', 2: 'pass', 3: 'pass', 4: 'fail', 5: 'fail' })) {
      for (const product of ['heron', 'egret'])
        await lab.upload(tradefedXml({ build, product, modules: [{ name: 'M', cases: { a: result } }] }));
      await lab.runAlerts();
    }
    expect(await lab.list('/known-issues')).toMatchObject([{ status: 'active' }]);
    const breakages = await lab.list('/tests/M/breakages');
    expect(Object.fromEntries(breakages.map(({ target, knownIssue }) => [target, knownIssue?.waiver]))).toEqual({
      'heron-userdebug': true,
      'egret-userdebug': undefined,
    });
  });
});
