import escapeHtml from 'escape-html';
import type { Settings } from '../../../model/settings';
import { linkTo, renderWithin, type Summary } from '../rules/summary';
import { onOneLine } from '../rules/title';
import { webhookChannel } from './webhook';

/** A card holds 32 KB. */
const SIZE = { maxLines: 15, maxBytes: 30_000 };
const MAX_TEXT_LENGTH = 300;

/** A card, since the text of a plain message has no way to escape a mention. */
export const googleChat = webhookChannel('google-chat', {
  compose: (notifications, settings) => [renderWithin(notifications, SIZE, (summary) => render(summary, settings))],
});

function render({ title, sections, more, path }: Summary, settings: Settings) {
  const link = (text: string, to: string) => {
    const url = linkTo(settings, to);
    return url ? `<a href="${escapeHtml(url)}">${html(text)}</a>` : html(text);
  };
  const bodies = sections.map((section) => [
    `<b>${link(section.heading, section.path)}</b>`,
    ...section.lines.map(({ label, name, detail, reason, path }) =>
      [`<b>${label}</b> ${link(name, path)}`, reason && html(reason), html(detail)].filter(Boolean).join('<br>'),
    ),
    ...(section.more ? [link(section.more, section.path)] : []),
  ]);
  const all = [[`<b>${html(title)}</b>`], ...bodies, ...(more ? [[link(more, path)]] : [])];
  const card = { sections: all.map((texts) => ({ widgets: texts.map((text) => ({ textParagraph: { text } })) })) };
  return { fallbackText: inert(title), cardsV2: [{ cardId: 'summary', card }] };
}

/** Chat has no switch against linking whatever looks like an address, so a zero-width space breaks each one. */
function inert(text: string): string {
  return onOneLine(text, MAX_TEXT_LENGTH).replace(/[@<]|:(?=\/\/)|\.(?=\p{L})/gu, '$&\u200b');
}

function html(text: string): string {
  return escapeHtml(inert(text));
}
