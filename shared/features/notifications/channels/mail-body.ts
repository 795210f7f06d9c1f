import escapeHtml from 'escape-html';
import type { Line } from '../../../model/notification-lines';
import { pagePaths, withQuery } from '../../../model/pages';
import type { Settings } from '../../../model/settings';
import { linkTo, type Section, type Summary } from '../rules/summary';

export interface Mail {
  subject: string;
  text: string;
  html: string;
  /** The page on which its reader can stop such mail. */
  unsubscribe?: string;
}

interface Reader {
  settings: Settings;
  favorites: ReadonlySet<string>;
  owners?: string[];
}

// Mail programs drop style sheets, so every style is inline.
export const TONES = { bad: '#b3261e', good: '#146c2e', warn: '#8a5300' };
export const FAINT = 'color:#5f6368;font-size:13px';
const EXACT = 'font-family:ui-monospace,Menlo,Consolas,monospace;font-size:13px;white-space:pre-wrap';

export function mailOf(summary: Summary, reader: Reader): Mail {
  return {
    subject: summary.title,
    text: textOf(summary, reader),
    html: htmlOf(summary, reader),
    unsubscribe: favoritesLink(reader),
  };
}

/** It takes the place of a message, and holds no results: its reader may have left. */
export function pauseNotice(settings: Settings, days: number): Mail {
  const why = `You have not signed in to the VTS dashboard for ${days} days, so this is its last mail to you for now.`;
  const [how, link] = [
    'Sign in, and your mail goes on. Your favourites are kept.',
    linkTo(settings, pagePaths.notifications()),
  ];
  return {
    subject: 'Your mail from the VTS dashboard is paused',
    text: [why, how, link].filter(Boolean).join('\n\n'),
    html: `<p>${why}</p><p>${link ? `<a href="${escapeHtml(link)}">${how}</a>` : how}</p>`,
  };
}

function favoritesLink({ settings, favorites }: Reader): string | undefined {
  return favorites.size > 0 ? linkTo(settings, pagePaths.favorites()) : undefined;
}

function muteLink({ module }: Section, { settings, favorites }: Reader): string | undefined {
  return module !== undefined && favorites.has(module) ? linkTo(settings, pagePaths.favorites(module)) : undefined;
}

/** An address that gets only one owner's failures is led to that owner's queue. */
function triageLink({ hasBroken }: Summary, { settings, favorites, owners = [] }: Reader): string | undefined {
  const owner = owners.length === 1 && favorites.size === 0 ? owners[0] : undefined;
  return hasBroken ? linkTo(settings, withQuery(pagePaths.triage(), { state: 'new', owner })) : undefined;
}

function whyOf({ favorites, owners = [] }: Reader): string {
  const subjects = [
    favorites.size > 0 && 'your favourite modules',
    owners.length > 0 && `the cases of ${owners.join(', ')}`,
  ];
  return subjects.some(Boolean)
    ? `You are told about ${subjects.filter(Boolean).join(' and ')}.`
    : 'An administrator has set this address to be told about every module.';
}

function textOf(summary: Summary, reader: Reader): string {
  const labelled = (label: string, link?: string) => link && `${label}: ${link}`;
  const paragraph = (...rows: (string | undefined)[]) => rows.filter(Boolean).join('\n');
  const line = ({ label, name, detail, reason }: Line) =>
    paragraph(`  ${label}: ${name}`, detail && `    ${detail}`, reason && `    ${reason}`);
  const sections = summary.sections.map((section) =>
    paragraph(
      section.heading,
      ...section.lines.map(line),
      section.more && `  ${section.more}`,
      labelled('  Open', linkTo(reader.settings, section.path)),
      labelled('  Mute', muteLink(section, reader)),
    ),
  );
  const footer = paragraph(
    labelled('Triage the new failures', triageLink(summary, reader)),
    whyOf(reader),
    labelled('All notifications', linkTo(reader.settings, summary.path)),
    labelled('Your favourites', favoritesLink(reader)),
  );
  return `${[summary.title, ...sections, summary.more, footer].filter(Boolean).join('\n\n')}\n`;
}

function htmlOf(summary: Summary, reader: Reader): string {
  const all = linkTo(reader.settings, summary.path);
  const favorites = favoritesLink(reader);
  const triage = triageLink(summary, reader);
  const links = [all && htmlLink('All notifications', all), favorites && htmlLink('Your favourites', favorites)];
  const body = `${triage ? `<p style="margin:8px 0 0;font-weight:600">${htmlLink('Triage the new failures', triage)}</p>` : ''}
${summary.sections.map((section) => sectionHtml(section, reader)).join('\n')}
${summary.more ? `<p style="margin:20px 0 0;font-weight:600">${htmlLink(summary.more, all)}</p>` : ''}
<p style="margin:24px 0 0;${FAINT}">${escapeHtml(whyOf(reader))} ${links.filter(Boolean).join(' · ')}</p>`;
  return htmlMail(summary.title, body);
}

/** `body` is HTML. */
export function htmlMail(title: string, body: string): string {
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${escapeHtml(title)}</title></head>
<body style="margin:0;background:#fff"><div style="max-width:720px;padding:16px;color:#1f1f1f;font:14px/1.45 system-ui,Arial,sans-serif;word-break:break-word">
<h1 style="margin:0;font-size:18px">${escapeHtml(title)}</h1>
${body}
</div></body></html>`;
}

function sectionHtml(section: Section, reader: Reader): string {
  const page = linkTo(reader.settings, section.path);
  const mute = muteLink(section, reader);
  const muteHtml = mute ? ` <span style="font-weight:400;${FAINT}">· ${htmlLink('Mute', mute)}</span>` : '';
  return [
    `<h2 style="margin:20px 0 0;padding-top:12px;border-top:1px solid #dadce0;font-size:15px">${htmlLink(section.heading, page)}${muteHtml}</h2>`,
    ...section.lines.map((line) => lineHtml(line, linkTo(reader.settings, line.path) ?? page)),
    section.more ? `<p style="margin:8px 0 0">${htmlLink(section.more, page)}</p>` : '',
  ].join('\n');
}

function lineHtml({ label, tone, name, detail, reason }: Line, link?: string): string {
  return [
    `<div style="margin-top:8px;padding-left:10px;border-left:3px solid ${TONES[tone]}">`,
    `<b style="color:${TONES[tone]}">${label}</b> <span style="${EXACT}">${htmlLink(name, link)}</span>`,
    reason ? `<div>${escapeHtml(reason)}</div>` : '',
    `<div style="${FAINT}">${escapeHtml(detail)}</div></div>`,
  ].join('');
}

export function htmlLink(text: string, link?: string): string {
  if (!link) return escapeHtml(text);
  return `<a href="${escapeHtml(link)}" style="color:#0b57d0;text-decoration:none">${escapeHtml(text)}</a>`;
}
