import fc from 'fast-check';
import { Webhook } from 'standardwebhooks';
import { matcherOf } from '../../shared/model/wildcard';
import { range } from '../platform/platforms';
import { breakage, PUBLIC_URL, startMailLab, startReceiver, startSmtp } from './support';

const SECRET = `whsec_${Buffer.from('a key of thirty-two bytes, or so').toString('base64')}`;
const LOUD = '<!channel> <users/all> @here <https://other.example|click> <a href="https://other.example">x</a> `';

async function startHookLab(settings) {
  const [lab, receiver] = [await startMailLab({ VTS_SMTP_URL: undefined }), await startReceiver()];
  const webhook = await lab.call('POST', '/webhooks', { name: 'team', url: receiver.url, ...settings });
  return { ...lab, receiver, webhook, path: `/webhooks/${webhook.id}` };
}

describe('setting up webhooks', () => {
  it('never shows the URL or the secret again, and keeps them when something else changes', async () => {
    const lab = await startHookLab({ type: 'json', secret: SECRET });
    const changed = await lab.call('PATCH', lab.path, { name: 'renamed', enabled: false });
    expect(await lab.list('/webhooks')).toEqual([{ ...lab.webhook, name: 'renamed', enabled: false }]);
    expect(JSON.stringify([lab.webhook, changed])).not.toMatch(/s3cr3t|whsec/);
    expect(await lab.call('POST', `${lab.path}/test`)).toEqual({ delivered: true });
    const [{ path, body, headers }] = lab.receiver.requests;
    expect(path).toBe('/hook/s3cr3t-path');
    expect(new Webhook(SECRET).verify(body, headers).notifications[0].module).toBe('TestMessage');
    await lab.call('DELETE', lab.path);
    await expect(lab.call('POST', `${lab.path}/test`)).rejects.toThrow('404');
  });

  it.each([
    [{ type: 'json' }, 'secret: a json webhook needs one'],
    [{ url: 'not a URL' }, 'url'],
    [{ url: 'ftp://127.0.0.1/x' }, 'url'],
    [{ url: 'http://user:password@127.0.0.1/x' }, 'user name or password'],
    [{ type: 'json', secret: 'whsec_!!!!!!!!!!!!!!!!' }, 'secret'],
  ])('refuses %j', async (settings, cause) => {
    await expect(startHookLab({ type: 'slack', ...settings })).rejects.toThrow(cause);
  });

  it('follows no redirect, and says so', async () => {
    const [lab, elsewhere] = [await startHookLab({ type: 'slack' }), await startReceiver()];
    lab.receiver.answer = (response) => response.writeHead(307, { Location: elsewhere.url }).end();
    expect(await lab.call('POST', `${lab.path}/test`)).toEqual({
      delivered: false,
      error: expect.stringContaining('Redirects are not followed'),
    });
    expect(elsewhere.requests).toEqual([]);
  });
});

describe('a webhook', () => {
  it('is sent only its modules, and nothing from before it was added', async () => {
    const lab = await startHookLab({ type: 'slack', enabled: false });
    await lab.tell(breakage('VtsOld'));
    lab.clock.offset += 1000;
    await lab.call('POST', '/webhooks', { type: 'slack', name: 'new', url: lab.receiver.url, modules: ['Vts*'] });
    await lab.tell(breakage('VtsNew'), breakage('CtsNew'));
    await lab.deliverAfter();
    expect(lab.receiver.requests).toMatchObject([{ json: { text: 'VtsNew: 1 case broken (build 2)' } }]);
  });

  it('that hangs, like a mail server that does, holds up no other, and is served once its URL is mended', async () => {
    const [lab, other] = [await startHookLab({ type: 'slack' }), await startReceiver()];
    await lab.call('POST', '/webhooks', { type: 'slack', name: 'other', url: other.url });
    lab.receiver.answer = () => {};
    lab.services.settings.VTS_SMTP_URL = (await startSmtp({ onMailFrom() {} })).url;
    for (const index of range(9)) await lab.subscribe(`p${index}@example.com`, 'A');
    await lab.tell(breakage('A'));
    expect(await lab.deliverAfter()).toBe(1);
    const failed = (await lab.list('/deliveries')).filter(({ error }) => error);
    expect(failed.map(({ channel }) => channel).sort()).toEqual(['mail', 'mail', 'mail', 'mail', 'slack']);
    for (const { error } of failed) expect(error).toMatch(/timeout/);

    lab.services.settings.VTS_SMTP_URL = lab.smtp.url;
    await lab.call('PATCH', lab.path, { url: `${other.url}2` });
    expect(await lab.deliverAfter(2)).toBe(11);
    expect(other.requests.map(({ path }) => path)).toEqual(['/hook/s3cr3t-path', '/hook/s3cr3t-path2']);
  });

  it('that is removed is sent no retries', async () => {
    const lab = await startHookLab({ type: 'slack' });
    lab.receiver.answer = (response) => response.writeHead(503).end();
    await lab.tell(breakage('A'));
    await lab.deliverAfter();
    await lab.call('DELETE', lab.path);
    await lab.deliverAfter(2);
    expect(await lab.list('/deliveries')).toMatchObject([{ status: 'dropped' }]);
    expect(lab.receiver.requests).toHaveLength(1);
  });

  it('of JSON gets every notification of a large batch, signed', async () => {
    const secret = 'a plain secret of some length';
    const lab = await startHookLab({ type: 'json', secret });
    await lab.tell(
      ...range(40).map((index) =>
        breakage(
          `M${index}`,
          range(100).map((name) => `${name}`.repeat(100)),
        ),
      ),
    );
    expect(await lab.deliverAfter()).toBeGreaterThan(1);
    const verifier = new Webhook(secret, { format: 'raw' });
    const received = lab.receiver.requests.flatMap(({ body, headers }) => verifier.verify(body, headers).notifications);
    const byId = (a, b) => a.id.localeCompare(b.id);
    expect(received.sort(byId)).toEqual((await lab.list('/notifications')).sort(byId));
  });
});

describe('chat', () => {
  const loudly = (text, suffix = '') => {
    const draft = breakage(
      text + suffix,
      range(5).map((index) => text + index),
      text,
    );
    return { ...draft, broken: draft.broken.map((item) => ({ ...item, target: text, reason: text })) };
  };

  it("in Slack lets users' text neither mention nor link", async () => {
    const lab = await startHookLab({ type: 'slack' });
    await lab.tell(loudly(LOUD));
    await lab.deliverAfter();
    const [{ json, body }] = lab.receiver.requests;
    expect(json.blocks.every(({ text }) => text.verbatim)).toBe(true);
    expect(body).toContain('&lt;!channel&gt;');
    expect(new Set(body.match(/<.{23}/g))).toEqual(new Set([`<${PUBLIC_URL}`]));
  });

  it("in Google Chat lets users' text neither mention nor link", async () => {
    const lab = await startHookLab({ type: 'google-chat' });
    await lab.tell(loudly(LOUD));
    await lab.deliverAfter();
    const [{ json, body }] = lab.receiver.requests;
    expect(json.text).toBeUndefined();
    const withoutOwnLinks = body.replace(/<a href=\\"https:\/\/vts\.example\.com\/[^"]*">/g, '');
    expect(withoutOwnLinks).toContain('users/all');
    expect(withoutOwnLinks).not.toMatch(/<users|<a |@here|:\/\/|other\.example/);
  });

  it.each(['M', '&'.repeat(200), '試'.repeat(300)])('stays within the limits of both services, %#', async (text) => {
    const [lab, google] = [await startHookLab({ type: 'slack' }), await startReceiver()];
    await lab.call('POST', '/webhooks', { type: 'google-chat', name: 'google', url: google.url });
    await lab.tell(...range(40).map((index) => loudly(text, index)));
    expect(await lab.deliverAfter()).toBe(2);
    const { blocks } = lab.receiver.requests[0].json;
    expect(blocks.length).toBeLessThanOrEqual(50);
    expect(Math.max(...blocks.map(({ text }) => text.text.length))).toBeLessThanOrEqual(3000);
    expect(Buffer.byteLength(google.requests[0].body)).toBeLessThan(32_000);
  });
});

it('matches module patterns as a regular expression would', () => {
  const of = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  const property = fc.property(of('a', 'b', '*'), of('a', 'b'), (pattern, text) => {
    expect(matcherOf(pattern)(text)).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(text));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
