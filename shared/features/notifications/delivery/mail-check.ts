import { randomUUID } from 'node:crypto';
import type { ResponseOf } from '../../../model/api/endpoint';
import type { checkMail } from '../../../model/api/jobs';
import { messageOf } from '../../../model/errors';
import type { Services } from '../../../storage/services';
import { sendMail, verifyMailServer } from '../channels/mail';

const TEXT = 'An administrator asked for this test. Mail from the dashboard reaches you.';

/** Signs in to the mail server or, given an address, sends it a mail at once, past the outbox. */
export async function tryMail(services: Services, to?: string): Promise<ResponseOf<typeof checkMail>> {
  const { VTS_SMTP_URL: url } = services.settings;
  if (!url) return { status: 'off' };
  const payload = { subject: 'A test of the VTS dashboard', text: TEXT, html: `<p>${TEXT}</p>` };
  const createdAt = new Date(services.now()).toISOString();
  try {
    await (to ? sendMail(services, { id: randomUUID(), address: to, createdAt, payload }) : verifyMailServer(url));
    return { status: 'ok' };
  } catch (error) {
    return { status: 'failed', error: messageOf(error) };
  }
}
