// The text of a bug, and the address that opens a tracker's form with it.
import type { Bug, Tracker } from '../../../model/api/triage';
import { firstIndexWhere } from '../../../model/lists';
import { shortened } from '../../../model/notification';
import { counted } from '../../../model/wording';

export interface BugFacts {
  /** The first few, each with its module. */
  cases: { module: string; case: string }[];
  caseCount: number;
  moduleCount: number;
  /** Of the cluster's oldest breakage. */
  firstFailedBuild: string;
  lastPassedBuild?: string;
  message?: string;
  trace?: string;
  products: string[];
  devices: string[];
  /** Of the cluster's page. */
  link?: string;
}

/** Jira and Redmine refuse more than 255 characters. */
const MAX_TITLE_LENGTH = 160;
const MAX_LINE_LENGTH = 300;
const MAX_TEXT_LENGTH = 30_000;
/** The usual servers take 8 KB for a request's line and headers together, which leaves 2 KB for cookies. */
const USUAL_URL_LENGTH = 6000;
/** What any server and browser takes. */
const SAFE_URL_LENGTH = 2000;

const inFence = (text: string) => `\`\`\`\n${text.replace(/`(?=``)/g, '` ')}\n\`\`\``;

/** `verbatim` keeps a test's words from being read as markup, mentions or commands. */
const FORMS: Record<Tracker['type'], { path: string; verbatim(text: string): string }> = {
  jira: {
    path: '/secure/CreateIssueDetails!init.jspa?pid={projectId}&issuetype={issueTypeId}&summary={title}&description={description}',
    verbatim: (text) => `{noformat}\n${text.replace(/\{(?=noformat)/gi, '{ ')}\n{noformat}`,
  },
  github: { path: '/issues/new?title={title}&body={description}', verbatim: inFence },
  gitlab: { path: '/-/issues/new?issue%5Btitle%5D={title}&issue%5Bdescription%5D={description}', verbatim: inFence },
  redmine: {
    path: '/issues/new?issue%5Bsubject%5D={title}&issue%5Bdescription%5D={description}',
    verbatim: (text) => `<pre>\n${text.replace(/<(?=\/?pre)/gi, '< ')}\n</pre>`,
  },
  template: { path: '', verbatim: (text) => text },
};

/** To fit the address, the text is cut from its end, where the trace is. */
export function bugOf(facts: BugFacts, tracker?: Tracker): Bug {
  const text = shortened(textOf(facts), MAX_TEXT_LENGTH);
  const { verbatim } = FORMS[tracker?.type ?? 'template'];
  const describe = (length: number) => [facts.link, verbatim(shortened(text, length))].filter(Boolean).join('\n\n');
  const whole = { title: titleOf(facts), description: describe(text.length) };
  if (!tracker) return whole;

  const limit = tracker.maxUrlLength ?? (tracker.type === 'template' ? SAFE_URL_LENGTH : USUAL_URL_LENGTH);
  const longest = (most: number, urlWith: (length: number) => string) =>
    Math.max(
      firstIndexWhere(most, (at) => urlWith(at + 1).length > limit),
      1,
    );
  const titleLength = longest(whole.title.length, (length) =>
    urlOf(tracker, shortened(whole.title, length), describe(1)),
  );
  const title = shortened(whole.title, titleLength);
  const urlWith = (length: number) => urlOf(tracker, title, describe(length));
  return { ...whole, url: urlWith(longest(text.length, urlWith)) };
}

function urlOf({ type, url, projectId = '', issueTypeId = '' }: Tracker, title: string, description: string): string {
  const template =
    type === 'template' ? url : url.replace(/(?:\.git|\/(?:-\/)?issues(?:\/new)?)?\/*$/, '') + FORMS[type].path;
  const values: Record<string, string> = { projectId, issueTypeId, title, description };
  const filled = template.replace(/\{(projectId|issueTypeId|title|description)\}/g, (_, name: string) =>
    encodeURIComponent(values[name]!.toWellFormed()),
  );
  // As a browser will send it, which is longer where it has an apostrophe.
  return URL.parse(filled)?.href ?? filled;
}

function titleOf({ cases, caseCount, moduleCount, message = '' }: BugFacts): string {
  const { module, case: name } = cases[0]!;
  const where = moduleCount > 1 ? counted(moduleCount, 'module') : module;
  const what =
    caseCount > 1
      ? `${counted(caseCount, 'case')} fail in ${where}`
      : `${name.replace(/^.*\.(?=.*#)/, '')} fails in ${where}`;
  const why = message
    .trim()
    .split('\n', 1)[0]!
    .replace(/^(?:[a-z]\w*\.)+(?=[A-Z])/, '');
  return shortened([what, why].filter(Boolean).join(': ').replace(/\s+/g, ' '), MAX_TITLE_LENGTH);
}

function textOf(facts: BugFacts): string {
  const { cases, caseCount, firstFailedBuild, lastPassedBuild, message = '', trace = '' } = facts;
  const lines = [
    `First failed in: ${firstFailedBuild}`,
    `Last passed in: ${lastPassedBuild ?? 'no build so far'}`,
    facts.products.length > 0 && `Products: ${facts.products.join(', ')}`,
    ...facts.devices.map((device) => `Device: ${device}`),
    ...cases.map((each) => `Case: ${each.module} ${each.case}`),
    caseCount > cases.length && `and ${counted(caseCount - cases.length, 'more case')}`,
  ];
  const failure = trace.includes(message) ? trace : `${message}\n${trace}`;
  return [...lines.flatMap((line) => (line ? shortened(line, MAX_LINE_LENGTH) : [])), '', failure].join('\n').trim();
}
