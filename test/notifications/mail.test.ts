import escapeHtml from 'escape-html';
import { range } from '../platform/platforms';
import { tradefedXml } from '../support/tradefed';
import { breakage, PUBLIC_URL, startMailLab, startSmtp, VARIANT } from './support';

describe('mail', () => {
  it('goes to each unmuted subscriber alone, about their own modules, with links to the page and to mute', async () => {
    const lab = await startMailLab();
    await lab.subscribe('ann@example.com', 'Light/2');
    await lab.subscribe('ann@example.com', 'Camera', true);
    await lab.subscribe('muted@example.com', 'Light/2', true);
    await lab.subscribe('LAB@example.com', 'Camera');
    await lab.tell(breakage('Light/2'), breakage('Camera'));
    expect(await lab.deliverAfter()).toBe(2);

    expect(lab.smtp.mails.map(({ recipients }) => recipients).sort()).toEqual([
      ['ann@example.com'],
      ['lab@example.com'],
    ]);
    expect(lab.smtp.to('lab@example.com')[0].subject).toBe('2 modules: 2 cases broken (build 2)');
    const [mail] = lab.smtp.to('ann@example.com');
    expect(mail.subject).toBe('Light/2: 1 case broken (build 2)');
    expect(mail.headers.get('list').unsubscribe.url).toBe(`${PUBLIC_URL}/favorites`);
    for (const body of [mail.text, mail.html]) {
      expect(body).toContain('last passed in 1 · first failed in 2 · main / heron-userdebug / arm64-v8a');
      expect(body).toContain(`${PUBLIC_URL}/tests/Light%2F2`);
      expect(body).toContain(`${PUBLIC_URL}/favorites?mute=Light%2F2`);
      expect(body).not.toContain('Camera');
    }
  });

  it("follows the local administrator's favourites", async () => {
    const lab = await startMailLab({ VTS_MAIL_TO: undefined, VTS_LOCAL_EMAIL: 'me@example.com' });
    await lab.upload(tradefedXml({ modules: [{ name: 'Mine', cases: { a: 'pass' } }] }));
    await lab.call('PUT', '/favorites/Mine', {});
    await lab.tell(breakage('Mine'), breakage('Other'));
    await lab.deliverAfter();
    expect(lab.smtp.mails).toMatchObject([
      { recipients: ['me@example.com'], subject: 'Mine: 1 case broken (build 2)' },
    ]);
  });

  it('stops for a person whom an administrator mutes', async () => {
    const lab = await startMailLab({ VTS_MAIL_TO: undefined });
    for (const module of ['A', 'B']) await lab.subscribe('Left@example.com', module);
    await lab.subscribe('stays@example.com', 'A');
    expect(await lab.call('POST', '/subscribers/left%40example.com/mute')).toEqual({ muted: 2 });
    await lab.tell(breakage('A'), breakage('B'));
    await lab.deliverAfter();
    expect(lab.smtp.mails).toMatchObject([{ recipients: ['stays@example.com'] }]);
  });

  it('keeps names exactly, and as text', async () => {
    const lab = await startMailLab();
    const names = [
      'test[a/b]',
      'f(1)',
      'f(-1)',
      'x'.repeat(300),
      '<img src=x> & "é" 試験 🙂',
      'a=3D  b',
      'y'.repeat(16 * 1024),
    ];
    await lab.tell(breakage('suite/with slash', names));
    await lab.deliverAfter();
    const [{ text, html }] = lab.smtp.mails;
    for (const name of names) {
      expect(text).toContain(`Broken: ${name}\n`);
      expect(html).toContain(`>${escapeHtml(name)}</a>`);
    }
    const linked = [...html.matchAll(/href="([^"]*\/case\?[^"]*)"/g)].map(([, link]) =>
      new URL(link).searchParams.get('name'),
    );
    expect(linked).toEqual(names.slice(0, -1));
  });

  it('lets no name add a header or a recipient', async () => {
    const lab = await startMailLab();
    await lab.tell(breakage('M\r\nBcc: other@example.com', ['a\r\n.\r\nb'], '2\nX-Extra: 1'));
    await lab.deliverAfter();
    const [{ headers, recipients, subject, text }] = lab.smtp.mails;
    expect([headers.has('bcc'), headers.has('x-extra'), recipients]).toEqual([false, false, ['lab@example.com']]);
    expect(subject).toBe('M Bcc: other@example.com: 1 case broken (build 2 X-Extra: 1)');
    expect(text).toContain('a\n.\nb');
  });

  it('caps a burst of 600 modules at one summary', async () => {
    const lab = await startMailLab();
    await lab.tell(...range(600).map((index) => breakage(`M${index}`, range(index === 555 ? 150 : 1).map(String))));
    expect(await lab.deliverAfter()).toBe(1);
    const [{ subject, text, html }] = lab.smtp.mails;
    expect(subject).toBe('600 modules: 749 cases broken (build 2)');
    expect(text).toMatch(/^600 modules.*\n\nM555\n[^]*and 147 more\n[^]*and 566 more modules/);
    expect(Buffer.byteLength(html)).toBeLessThan(100_000);
  });

  it('tells of a fault that struck many modules in one line, and of every other kind', async () => {
    const lab = await startMailLab();
    const { build } = breakage('M');
    const about = { module: 'M', identity: 1, variant: VARIANT };
    const change = {
      ...VARIANT,
      point: 'open',
      build: '2',
      direction: 'regression',
      percent: 25,
      before: 4,
      after: 5,
      unit: 'ms',
    };
    await lab.tell(
      ...range(20).map((index) => ({
        ...about,
        kind: 'lab-fault',
        module: `F${index}`,
        build,
        reason: 'Device lost\n\tat x',
      })),
      { ...about, kind: 'quiet', lastRunAt: '2026-01-02T03:04:05.000Z', usualGapMs: 6 * 3600_000 },
      { ...about, kind: 'coverage', before: 81.25, after: 70, sinceBuild: '1' },
      { module: 'M', identity: 1, kind: 'cases', fixed: [{ ...VARIANT, case: 'C#f', fixedBuild: '2' }] },
      {
        module: 'M',
        identity: 1,
        kind: 'failure-rate',
        rises: [{ ...VARIANT, case: 'C#r', before: 0.02, after: 0.4 }],
      },
      { module: 'M', identity: 1, kind: 'performance', changes: [change] },
      {
        module: 'M',
        identity: 1,
        kind: 'performance-digest',
        day: '2026-01-02',
        changes: [{ ...change, direction: 'improvement', percent: -5 }],
      },
    );
    await lab.deliverAfter();
    const [{ text }] = lab.smtp.mails;
    expect(text.match(/Lab fault: .*/g)).toEqual(['Lab fault: F0, F1, F10 and 17 more modules']);
    for (const words of [
      '1 lab fault, 1 module gone quiet',
      'Device lost\n',
      'No run since 2026-01-02 03:04 UTC',
      'usually every 6 hours',
      'Coverage fell: 81.3% → 70% of lines',
      'Fixed: C#f\n    passes in 2',
      'Fails more often: C#r\n    2% → 40% of builds',
      'Regressed: open\n    +25% · 4 → 5 ms · since 2',
      'Improved: open\n    -5%',
    ])
      expect(text).toContain(words);
  });

  it('sends a password without TLS only when the URL says so', async () => {
    const logins = [];
    const smtp = await startSmtp({
      allowInsecureAuth: true,
      onAuth: ({ password }, _session, done) => done(null, { user: logins.push(password) }),
    });
    const lab = await startMailLab({ VTS_SMTP_URL: smtp.url.replace('//', '//user:p%40ss@') });
    await lab.tell(breakage('A'));
    expect([await lab.deliverAfter(), logins]).toEqual([0, []]);
    expect(await lab.list('/deliveries')).toMatchObject([{ error: expect.stringContaining('STARTTLS') }]);
    lab.services.settings.VTS_SMTP_URL += '?requireTLS=false';
    expect([await lab.deliverAfter(2), logins]).toEqual([1, ['p@ss']]);
  });

  it('does not send what was decided before mail was set up', async () => {
    const lab = await startMailLab({ VTS_SMTP_URL: undefined });
    await lab.tell(breakage('Before'));
    lab.services.settings.VTS_SMTP_URL = lab.smtp.url;
    await lab.tell(breakage('After'));
    await lab.deliverAfter();
    expect(lab.smtp.mails).toMatchObject([{ subject: 'After: 1 case broken (build 2)' }]);
  });
});
