import { route, type Route } from '../../http/route';
import * as api from '../../model/api/report';
import { userIdOf, type Caller } from '../../model/caller';
import { Problem } from '../../model/errors';
import type { Settings } from '../../model/settings';
import { startTimer } from '../notifications';
import { makeReport } from './report';
import { deleteSubscription, getSubscription, putSubscription } from './store';
import { readTrends } from './trends';
import { addressOf } from './weekly';

const readerOf = (caller: Caller) => ({ userId: userIdOf(caller), email: caller.email });

function obstacleOf(caller: Caller, settings: Settings): string | undefined {
  if (!settings.VTS_SMTP_URL) return 'This server sends no mail, since VTS_SMTP_URL is not set.';
  if (addressOf(readerOf(caller), settings)) return undefined;
  return caller.id === 'local' ? 'Set VTS_LOCAL_EMAIL to your address.' : 'Your token has no mail address.';
}

export const reportRoutes: Route[] = [
  route(api.getReport, ({ query }, services) => makeReport(services, query)),

  route(api.getTrends, async ({ query }, services) => ({ items: await readTrends(services, query) })),

  route(api.getReportSubscription, async ({ caller }, { entities, settings }) => {
    const stored = await getSubscription(entities, userIdOf(caller));
    return {
      subscription: stored && { product: stored.product, brand: stored.brand },
      address: addressOf(readerOf(caller), settings),
      obstacle: obstacleOf(caller, settings),
    };
  }),

  route(api.putReportSubscription, async ({ caller, body }, services) => {
    const obstacle = obstacleOf(caller, services.settings);
    if (obstacle) throw new Problem(409, obstacle);
    await startTimer(services, 'weekly');
    await putSubscription(services.entities, { ...readerOf(caller), ...body });
    return undefined;
  }),

  route(api.deleteReportSubscription, async ({ caller }, { entities }) => {
    await deleteSubscription(entities, userIdOf(caller));
    return undefined;
  }),
];
