import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { serveCommand } from '../../cli/commands/serve';
import { statusCommand } from '../../cli/commands/status';
import { Settings } from '../../shared/model/settings';
import { ApiFunctionSettings, GoogleSettings } from '../../shared/platform/google/settings';

const DOCS = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const PAGES = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...DOCS];

const proseOf = (page) => readFileSync(page, 'utf8').replace(/```.*?```/gs, '');
const allOf = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
/** As GitHub makes them. */
const anchorsOf = (page) =>
  allOf(proseOf(page), /^#+ (.*)/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('the page of settings has each setting, option of serve and Terraform variable once', () => {
  const environment = { ...Settings.shape, ...GoogleSettings.shape, ...ApiFunctionSettings.shape };
  const options = [...serveCommand.options, ...statusCommand.options.filter(({ envVar }) => envVar)];
  const terraform = allOf(readFileSync('terraform/variables.tf', 'utf8'), /^variable "(\w+)"/gm);
  const names = [
    ...Object.keys(environment),
    ...options.flatMap(({ long, envVar }) => [long, envVar]),
    // Cloud Build gives these two.
    ...terraform.filter((name) => !['project', 'release'].includes(name)),
  ];
  const firstCells = allOf(proseOf('docs/settings.md'), /^\| (`--[^|]*\|[^|]*|[^|]*)/gm);
  expect(allOf(firstCells.join(), /`(.*?)`/g).sort()).toEqual(names.sort());
});

test('the README lists every page', () => {
  expect(allOf(proseOf('README.md'), /^\| \[.*?\]\((docs\/.*?)\)/gm).sort()).toEqual(DOCS.sort());
});

test.each(PAGES)('the links and source paths of %s lead somewhere', (page) => {
  const deadLinks = allOf(proseOf(page), /\]\((?!https?:)(.*?)\)/g).filter((link) => {
    const [path, anchor] = link.split('#');
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  const sources = allOf(proseOf(page), /`((?:bench|cli|dashboard|functions|scripts|shared|test|testing)\/[\w./-]+)`/g);
  const stalePaths = sources.filter((path) => !existsSync(path) && !/NAME|^cli\/util.py/.test(path));
  expect([...deadLinks, ...stalePaths]).toEqual([]);
});
