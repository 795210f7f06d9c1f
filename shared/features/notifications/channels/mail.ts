import { hostname } from 'node:os';
import pMap from 'p-map';
import { mailAccessOf, PAUSE_MAIL_AFTER_DAYS } from '../../../auth/mail';
import { claimPauseNotice } from '../../../auth/store';
import { messageOf } from '../../../model/errors';
import type { Notification } from '../../../model/notification';
import { productMatcher } from '../../../model/product';
import type { Services } from '../../../storage/services';
import { ownerFinder, readOwnership } from '../../owners';
import { partOwnedBy } from '../rules/owners';
import { partAbout } from '../rules/products';
import { renderWithin } from '../rules/summary';
import { allFavorites } from '../store/favorite';
import { Outage, SEND_TIMEOUT_MS, type Channel } from './channel';
import { mailOf, pauseNotice, type Mail } from './mail-body';

/** Gmail folds away what comes after about 100 KB. */
const SIZE = { maxLines: 100, maxBytes: 90_000 };
const QUERIES_AT_ONCE = 8;
/** Nodemailer's codes for a server that answered, and refused the addresses or the content. */
const REFUSALS = ['EENVELOPE', 'EMESSAGE'];

export const mail: Channel<Mail> = {
  name: 'mail',
  hasOneServer: true,

  async recipients(services, batch) {
    const notifications = batch.filter(({ mailable }) => mailable).map(({ notification }) => notification);
    const favoritesByAddress = await subscriptions(services, new Set(notifications.map(({ module }) => module)));
    const toldEverything = new Set(services.settings.VTS_MAIL_TO?.map((address) => address.toLowerCase()));
    const ownership = await readOwnership(services.entities);
    const [{ contacts }, ownersOf] = [ownership, ownerFinder(ownership)];
    const ofOwners = contacts.flatMap(({ addresses }) => addresses);
    return [...new Set([...toldEverything, ...favoritesByAddress.keys(), ...ofOwners])].map((address) => {
      if (toldEverything.has(address)) return { address, name: address, notifications };
      const favorites = favoritesByAddress.get(address) ?? new Map<string, string[]>();
      const owners = contacts.filter(({ addresses }) => addresses.includes(address)).map(({ name }) => name);
      const partOf = (each: Notification) =>
        (favorites.has(each.module) && partAbout(each, productMatcher(favorites.get(each.module)))) ||
        (owners.length > 0 && partOwnedBy(each, ownersOf(each.module), owners));
      return {
        address,
        name: address,
        favorites: new Set(favorites.keys()),
        owners,
        notifications: notifications.flatMap((each) => partOf(each) || []),
      };
    });
  },

  compose({ notifications, favorites = new Set(), owners }, settings) {
    return [renderWithin(notifications, SIZE, (summary) => mailOf(summary, { settings, favorites, owners }))];
  },

  async send(services, message) {
    const access = await mailAccessOf(services, message.address);
    if (access.status === 'open') return sendMail(services, message);
    if (access.status === 'paused' && (await claimPauseNotice(services.entities, access.person, message.id))) {
      await sendMail(services, { ...message, payload: pauseNotice(services.settings, PAUSE_MAIL_AFTER_DAYS) });
    }
    return 'dropped';
  },
};

/** To any address, whether or not it has access. */
export const sendMail: Channel<Mail>['send'] = async ({ settings }, { id, address, createdAt, payload }) => {
  const { VTS_SMTP_URL: url, VTS_MAIL_FROM, VTS_PUBLIC_URL } = settings;
  if (!url) return 'dropped';
  const { createTransport } = await import('nodemailer');
  const domain = domainOf(VTS_PUBLIC_URL);
  const { unsubscribe, ...content } = payload!;
  const signal = AbortSignal.timeout(SEND_TIMEOUT_MS);
  try {
    await createTransport(withSafeLogin(url)).sendMail({
      ...content,
      from: VTS_MAIL_FROM ?? { name: 'VTS dashboard', address: `vts-dashboard@${domain}` },
      to: { name: '', address },
      date: new Date(createdAt),
      // The same on every attempt, so that a mailbox can drop a repeat.
      messageId: `<${id}@${domain}>`,
      headers: { 'Auto-Submitted': 'auto-generated' },
      list: unsubscribe ? { unsubscribe } : undefined,
      signal,
    });
    return 'sent';
  } catch (error) {
    throw REFUSALS.includes((error as { code: string }).code) ? error : new Outage(messageOf(signal.reason ?? error));
  }
};

/** Connects and signs in, and sends nothing. */
export async function verifyMailServer(smtpUrl: string): Promise<void> {
  const { createTransport } = await import('nodemailer');
  const timeouts = {
    connectionTimeout: SEND_TIMEOUT_MS,
    greetingTimeout: SEND_TIMEOUT_MS,
    socketTimeout: SEND_TIMEOUT_MS,
  };
  await createTransport({ url: withSafeLogin(smtpUrl), ...timeouts }).verify();
}

/** A password never crosses the network in the clear, unless the URL itself says `requireTLS=false`. */
function withSafeLogin(smtpUrl: string): string {
  const url = new URL(smtpUrl);
  if (url.username && !url.searchParams.has('requireTLS')) url.searchParams.set('requireTLS', 'true');
  return url.href;
}

/** Mail servers refuse a sender at a bare IP address. */
function domainOf(publicUrl: string | undefined): string {
  const host = publicUrl && new URL(publicUrl).hostname;
  return host && !/^[\d.]+$|^\[/.test(host) ? host : hostname();
}

/** The unmuted favourites among `modules`, by address and module, each with the products that it names. */
async function subscriptions(
  { entities, settings }: Services,
  modules: Set<string>,
): Promise<Map<string, Map<string, string[]>>> {
  const found = await pMap(modules, (module) => allFavorites(entities, { module }), { concurrency: QUERIES_AT_ONCE });
  const byAddress = new Map<string, Map<string, string[]>>();
  for (const { userId, email, module, muted, products = [] } of found.flat()) {
    const address = (email ?? (userId === 'local' ? settings.VTS_LOCAL_EMAIL : undefined))?.toLowerCase();
    if (address && !muted)
      byAddress.set(address, (byAddress.get(address) ?? new Map<string, string[]>()).set(module, products));
  }
  return byAddress;
}
