import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { deliverNotifications } from '../../shared/features/notifications/step';
import { putFavorites } from '../../shared/features/notifications/store/favorite';
import { putNotifications } from '../../shared/features/notifications/store/notification';
import { notifiedBuild } from '../../shared/model/notification';
import { createServices } from '../../shared/storage/services';
import { startLab } from '../support/lab';
import { afterTests } from '../support/scratch';

export const MINUTE = 60_000;
export const PUBLIC_URL = 'https://vts.example.com';
export const VARIANT = { branch: 'main', target: 'heron-userdebug', abi: 'arm64-v8a' };

/** A real SMTP server on loopback. It can be stopped and started again, and refuses the addresses in `refused`. */
export async function startSmtp(options = {}) {
  const mails = [];
  const refused = new Set();
  let server;
  let port = 0;
  async function start() {
    server = new SMTPServer({
      authOptional: true,
      disabledCommands: ['STARTTLS'],
      disableReverseLookup: true,
      closeTimeout: 100,
      onRcptTo: ({ address }, _session, done) => done(refused.has(address) ? new Error('No such mailbox') : undefined),
      async onData(stream, { envelope }, done) {
        const recipients = envelope.rcptTo.map(({ address }) => address);
        mails.push(Object.assign(await simpleParser(stream), { recipients }));
        done();
      },
      ...options,
    }).on('error', () => {});
    await once(server.listen(port, '127.0.0.1'), 'listening');
    port = server.server.address().port;
  }
  const stop = () => new Promise((done) => server.close(done));
  await start();
  afterTests(stop);
  const to = (address) => mails.filter(({ recipients }) => recipients.includes(address));
  return { url: `smtp://127.0.0.1:${port}`, mails, to, refused, start, stop };
}

/** Receives webhooks on loopback. Replace `answer` to make it misbehave. */
export async function startReceiver() {
  const receiver = { requests: [], answer: (response) => response.end('ok') };
  const server = createServer(async (request, response) => {
    const body = String(await buffer(request));
    receiver.requests.push({ path: request.url, headers: request.headers, body, json: JSON.parse(body || 'null') });
    receiver.answer(response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  afterTests(() => server.close().closeAllConnections());
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}/hook/s3cr3t-path` });
}

/** Its build is the one that `tradefedXml` gives for the same number. */
export function breakage(module, names = ['C#a'], build = '2') {
  return {
    kind: 'cases',
    module,
    identity: [build, names],
    build: notifiedBuild({ build, systemBuild: '', testBuild: '900', uploadIds: [] }),
    broken: names.map((name) => ({ ...VARIANT, case: name, lastPassedBuild: '1', firstFailedBuild: build })),
  };
}

/** Stands where the deciding steps do, and runs delivery alone. */
export function outboxOf(services, clock) {
  return {
    async tell(...drafts) {
      for (const draft of drafts)
        await createServices(services).entities.transact((transaction) =>
          putNotifications(services, transaction, [draft]),
        );
    },
    subscribe: (email, module, muted = false) =>
      putFavorites(services.entities, [{ userId: email, userName: email, email, module, muted }]),
    deliverAfter(minutes = 0) {
      clock.offset += minutes * MINUTE;
      return deliverNotifications(services, Infinity);
    },
  };
}

/** A lab that mails everything to lab@example.com, with no wait for quiet unless `environment` sets one. */
export async function startMailLab(environment = {}, options = {}) {
  const smtp = await startSmtp();
  const lab = await startLab({
    ...options,
    environment: {
      VTS_SMTP_URL: smtp.url,
      VTS_MAIL_TO: 'lab@example.com',
      VTS_PUBLIC_URL: PUBLIC_URL,
      VTS_NOTIFY_QUIET_MINUTES: '0',
      ...environment,
    },
  });
  return { ...lab, ...outboxOf(lab.services, lab.clock), smtp };
}

/** The port, with every call passed through `around(method, call)`. */
export function intercepted(entities, around) {
  return new Proxy(entities, {
    get:
      (target, method) =>
      (...args) =>
        around(method, () => target[method](...args)),
  });
}
