import type { Settings } from '../../../model/settings';
import { linkTo, renderWithin, type Summary } from '../rules/summary';
import { onOneLine } from '../rules/title';
import { webhookChannel } from './webhook';

/** With their headings, these lines stay under Slack's 50 blocks. */
const SIZE = { maxLines: 15, maxBytes: 30_000 };
/** Even with every character escaped, a line and its link stay under a block's 3,000 characters. */
const MAX_TEXT_LENGTH = 125;
const MAX_TITLE_LENGTH = 400;

export const slack = webhookChannel('slack', {
  compose: (notifications, settings) => [renderWithin(notifications, SIZE, (summary) => render(summary, settings))],
});

function render({ title, sections, more, path }: Summary, settings: Settings) {
  const link = (label: string, to: string) => {
    const url = linkTo(settings, to);
    return url ? `<${url}|${label}>` : label;
  };
  const paragraphs = sections.flatMap((section) => [
    `*${link(escaped(section.heading), section.path)}*`,
    ...section.lines.map(({ label, name, detail, reason, path }) =>
      [`${link(label, path)} ${code(name)}`, reason && code(reason), escaped(detail)].filter(Boolean).join('\n'),
    ),
    section.more && link(section.more, section.path),
  ]);
  const text = escaped(title, MAX_TITLE_LENGTH);
  return {
    text,
    parse: 'none',
    unfurl_links: false,
    unfurl_media: false,
    // `verbatim` stops Slack from making links and mentions of bare text, and escaping stops the explicit ones.
    blocks: [`*${text}*`, ...paragraphs, more && link(more, path)]
      .filter(Boolean)
      .map((paragraph) => ({ type: 'section', text: { type: 'mrkdwn', text: paragraph, verbatim: true } })),
  };
}

/** Slack decodes these three entities and no others. */
function escaped(text: string, maxLength = MAX_TEXT_LENGTH): string {
  return onOneLine(text, maxLength).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Keeps `_` and `*` from becoming formatting. Slack has no escape for a backquote. */
function code(text: string): string {
  return `\`${escaped(text).replaceAll('`', "'")}\``;
}
