import { notificationId, withdrawUnsent } from '../../shared/features/notifications';
import { Notification } from '../../shared/model/notification';
import { range } from '../platform/platforms';
import { breakage, startMailLab, VARIANT } from './support';

async function withdraw(lab, draft, names) {
  const id = notificationId(draft);
  const withdrawn = await lab.services.entities.transact((transaction) =>
    withdrawUnsent(transaction, draft.module, [{ id, part: 'broken', names, count: names.length }]),
  );
  return withdrawn.includes(id);
}

describe('the list of notifications', () => {
  it('shows each once, newest first, by module and in pages', async () => {
    const lab = await startMailLab();
    for (const draft of [breakage('A/b'), breakage('__B__'), breakage('A/b', ['C#b']), breakage('A/b')]) {
      lab.clock.offset += 1000;
      await lab.tell(draft);
    }
    const all = await lab.list('/notifications', { limit: 1 });
    expect(all.map((item) => Notification.parse(item).module)).toEqual(['A/b', '__B__', 'A/b']);
    const ofModule = await lab.list('/notifications', { module: 'A/b', limit: 1 });
    expect(ofModule).toMatchObject([
      { broken: [{ case: 'C#b', ...VARIANT }], fixed: [] },
      { broken: [{ case: 'C#a' }], fixed: [] },
    ]);
    expect(await lab.list('/notifications', { module: 'A' })).toEqual([]);
  });

  it('lists 100 cases, or fewer of the longest names, beside the true total', async () => {
    const lab = await startMailLab();
    const long = range(200).map((index) => String(index).padEnd(16 * 1024, '"'));
    await lab.tell(breakage('Many', range(5000).map(String)), breakage('Long', long));
    const [many] = await lab.list('/notifications', { module: 'Many' });
    expect([many.broken.length, many.brokenTotal]).toEqual([100, 5000]);
    const [longest] = await lab.list('/notifications', { module: 'Long' });
    expect(longest).toMatchObject({ brokenTotal: 200, broken: long.slice(0, 3).map((name) => ({ case: name })) });
    expect(await lab.deliverAfter()).toBe(1);
  });

  it('does not send a notification again when it is decided again', async () => {
    const lab = await startMailLab();
    await lab.tell(breakage('A'));
    await lab.deliverAfter();
    await lab.tell(breakage('A'));
    await lab.deliverAfter(60);
    expect(lab.smtp.mails).toHaveLength(1);
  });
});

describe('withdrawing cases', () => {
  it('takes them out of an unsent notification, and drops one that is left empty', async () => {
    const lab = await startMailLab({ VTS_NOTIFY_QUIET_MINUTES: '10' });
    const [partly, wholly] = [breakage('Partly', ['C#gone', 'C#stays']), breakage('Wholly')];
    await lab.tell(partly, wholly);
    await lab.deliverAfter();
    expect([await withdraw(lab, partly, ['C#gone']), await withdraw(lab, wholly, ['C#a'])]).toEqual([true, true]);
    await lab.deliverAfter(11);
    expect(lab.smtp.mails.map(({ subject }) => subject)).toEqual(['Partly: 1 case broken (build 2)']);
    expect(await lab.list('/notifications')).toMatchObject([{ broken: [{ case: 'C#stays' }], brokenTotal: 1 }]);
  });

  it('leaves a notification that has gone out', async () => {
    const lab = await startMailLab();
    await lab.tell(breakage('A'));
    await lab.deliverAfter();
    expect(await withdraw(lab, breakage('A'), ['C#a'])).toBe(false);
    expect(await lab.list('/notifications')).toMatchObject([{ brokenTotal: 1 }]);
  });
});
