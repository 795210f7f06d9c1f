import { launchChromium } from '../../testing/chromium';
import { clientOf } from '../../testing/client';
import { serveHttp } from '../../testing/stand-ins/http-server';
import { bearer, tokenFor } from '../access/calls';
import { startLab } from '../support/lab';
import { afterTests } from '../support/scratch';

/** Runs in a page: tries each way in which a browser lets it reach a server, and gives what it could read. */
async function reachFor(server) {
  const url = `${server}/api/v1/tokens`;
  const read = await fetch(url, { credentials: 'include' }).then(
    (response) => response.status,
    () => 'nothing',
  );
  const body = JSON.stringify({ name: 'by fetch' });
  await fetch(url, { method: 'POST', body, mode: 'no-cors', credentials: 'include' }).catch(() => {});
  // As plain text, this form's one field reads as JSON.
  globalThis.document.body.innerHTML = `<iframe name="out"></iframe>
    <form method="post" enctype="text/plain" target="out" action="${url}"><input name='{"name":"by' value='form"}'></form>`;
  const [frame, form] = globalThis.document.body.children;
  await new Promise((loaded) => {
    frame.onload = loaded;
    form.submit();
  });
  return read;
}

// Another port of the same host is the hardest case: the browser sends it the cookie too.
it.each([false, true])(
  "keeps another origin's page out of a real browser's session (sign-in: %s)",
  async (isExposed) => {
    const lab = await startLab({ isExposed });
    const { token } = await tokenFor(lab, 'administrator');
    const other = await serveHttp((_request, response) =>
      response.setHeader('content-type', 'text/html').end('<body>'),
    );
    afterTests(other.stop);
    const browser = await launchChromium();
    afterTests(() => browser.close());
    const page = await browser.newPage();

    await page.goto(`${lab.url}/api/v1/health`);
    const statusAtHome = await page.evaluate(async (token) => {
      await fetch('/api/v1/session', { method: 'POST', body: JSON.stringify({ token }) });
      return (await fetch('/api/v1/tokens')).status;
    }, token);
    expect(statusAtHome).toBe(200);
    expect(await page.evaluate('document.cookie')).toBe('');

    await page.goto(other.url);
    expect(await page.evaluate(reachFor, lab.url)).toBe('nothing');
    expect(await clientOf(lab.url, bearer(token)).list('/tokens')).toHaveLength(1);
  },
);
